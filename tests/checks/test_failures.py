"""What is read out of the output of test runners, compilers and linters."""

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from repotector.checks.failures import new_failures, read_failures
from repotector.checks.narrowing import narrowed
from repotector.checks.project_check import ProjectCheck

RULE = "=" * 70
PYTEST = """\
tests/test_cart.py:9: in test_total
tests/test_cart.py:9: AssertionError
FAILED tests/test_cart.py::Cart::test_total[a - b] - assert 1 == 2
ERROR tests/test_tax.py::test_rate
1 failed, 3 passed, 1 error in 0.12s
"""
JEST = """\
FAIL src/cart.test.ts (5.2 s)
  ● Console
  ● cart \u203a adds up
PASS src/tax.test.ts
FAIL src/cart.test.ts
  ● cart \u203a adds up
Tests:       1 failed, 2 passed, 3 total
"""
VITEST = " FAIL  |web| src/cart.test.ts > cart > adds up\n      Tests  1 failed | 2 passed (3)\n"
UNITTEST = f"{RULE}\nFAIL: test_total (shop.Cart.test_total)\nFAILED (failures=1)\n"
GO = "--- FAIL: TestTotal (0.00s)\n    cart_test.go:9: got 1\nFAIL\tshop/cart\t0.004s\n"
CARGO = "test cart::total ... FAILED\ntest result: FAILED. 2 passed; 1 failed; 0 ignored\n"

COMPLETE = {
    "pytest": (
        PYTEST,
        [
            "tests/test_cart.py::Cart::test_total[a - b] (assert 1 == 2)",
            "tests/test_tax.py::test_rate",
        ],
    ),
    "unittest": (UNITTEST, ["test_total (shop.Cart.test_total)"]),
    "jest": (JEST, ["src/cart.test.ts: cart \u203a adds up"]),
    "vitest": (VITEST, ["src/cart.test.ts: cart > adds up"]),
    "mocha": ("  1 failing\n\n  1) cart\n       adds up:\n     Error: no\n", ["cart adds up"]),
    "node": ("not ok 2 - adds up\nnot ok 3 - later # TODO\n", ["adds up"]),
    "node, one name twice": (
        "    not ok 1 - adds\n      ---\n      duration_ms: 1\n      location: 'a.js:2:1'\n"
        "not ok 1 - cart\n  ---\n  location: 'a.js:1:1'\n  failureType: 'subtestsFailed'\n"
        "not ok 2 - adds\n  ---\n  location: 'b.js:3:1'\n# fail 2\n",
        ["a.js:2: adds", "b.js:3: adds"],
    ),
    "node's spec": ("✖ adds (1ms)\n\ntest at a.js:2:1\n✖ adds (1ms)\n", ["a.js:2: adds"]),
    "vitest's reason": (" FAIL  a.ts > adds\nTypeError: no\n", ["a.ts: adds (TypeError: no)"]),
    "lint, then tests": (
        "> eslint . && vitest run\n" + VITEST,
        ["src/cart.test.ts: cart > adds up"],
    ),
    "go, one name twice": ("--- FAIL: TestNew (0s)\n" * 2, ["TestNew", "TestNew"]),
    "go": (GO, ["TestTotal", "shop/cart"]),
    "cargo": (CARGO, ["cart::total"]),
    "surefire": (
        "[ERROR] Tests run: 2, Time elapsed: 1 s <<< FAILURE!\n"
        "[ERROR] shop.CartTest.total -- Time elapsed: 0.1 s <<< FAILURE!\n",
        ["shop.CartTest.total"],
    ),
    "gradle": ("CartTest > total() FAILED\n", ["CartTest > total()"]),
    "mypy": ("my shop/a.py:3: error: Bad\nb.py:3: note: See\n", ["my shop/a.py:3: error: Bad"]),
    "tsc": ("src/a.ts(3,1): error TS2339: No\n", ["src/a.ts:3: error TS2339: No"]),
    "ruff": ("F401 `os` unused\n --> a.py:1:8\n", ["a.py:1: F401 `os` unused"]),
    "eslint": ("src/a.js\n  3:1  error  Bad  no-undef\n", ["src/a.js:3: error Bad no-undef"]),
    "go vet": ("./a.go:3:1: unreachable code\n", ["a.go:3: unreachable code"]),
    "prettier": ("[warn] src/a.js\n", ["src/a.js: [warn]"]),
}


@pytest.mark.parametrize(("output", "expected"), COMPLETE.values(), ids=COMPLETE)
@pytest.mark.parametrize("line_end", ["\n", "\r\n"])
def test_each_failure_is_named_once(output, expected, line_end):
    failures, gap = read_failures(output.replace("\n", line_end))
    assert ([each.text() for each in failures], gap) == (expected, "")


INCOMPLETE = {
    "unknown words": "something went wrong\n",
    "no such runner": "/usr/bin/python: No module named pytest\n",
    "stops at the first": PYTEST + "!!! stopping after 1 failures !!!\n",
    "cannot collect": "ERROR tests/test_a.py\n!!! Interrupted: 1 error during collection !!!\n",
    "nothing but errors": "ERROR tests/test_a.py::test_a - no database\n1 error in 0.1s\n",
    "names too few": "FAILED a.py::test_a\n=== 2 failed, 1 passed in 1.0s ===\n",
    "a syntax error hides types": "a.ts(1,1): error TS1005: ';' expected.\n",
    "a panic": GO + "panic: nil\n",
    "cargo stops at one target": CARGO + "error: test failed, to rerun pass `--lib`\n",
    "types after the tests": "> vitest run && tsc --noEmit\n" + VITEST,
    "lint before the tests": "> eslint . && jest\nsrc/a.js\n  3:1  error  Bad  no-undef\n",
}


@pytest.mark.parametrize("output", INCOMPLETE.values(), ids=INCOMPLETE)
def test_a_list_that_may_hide_failures_says_so(output):
    assert read_failures(output).gap


def test_a_diagnostic_is_the_same_after_a_move_and_a_second_copy_is_new():
    def read(*places):
        lines = (f'{place}: error: "x" already defined on line {place[-1]}\n' for place in places)
        return read_failures("".join(lines)).failures

    assert new_failures(read("a.py:7"), read("a.py:3")) == []
    assert new_failures(read("b.py:3"), read("a.py:3"), {"b.py": "a.py"}) == []
    assert new_failures(read("b.py:3"), read("a.py:3")) == read("b.py:3")
    assert new_failures(read("a.py:3", "a.py:7"), read("a.py:3")) == read("a.py:7")


@pytest.mark.parametrize(
    ("command", "output", "ending"),
    [
        ("npm test", JEST, "npm test -- src/cart.test.ts --passWithNoTests"),
        ("cd web && pnpm vitest run", VITEST, "vitest run src/cart.test.ts --passWithNoTests"),
        ("python manage.py test", UNITTEST, "manage.py test -k test_total"),
        ("go test ./...", GO, "'-run=^(TestTotal)$'\ngo test ./..."),
        ("jest && rm -r out", JEST, None),
        ("cargo test", CARGO, None),
    ],
)
def test_only_a_command_that_is_understood_is_narrowed(command, output, ending):
    narrow = narrowed(ProjectCheck("tests", command), read_failures(output).failures)
    assert narrow.run.endswith(ending) if ending else narrow is None


PIECES = st.sampled_from([line for output, _ in COMPLETE.values() for line in output.split("\n")])


@settings(max_examples=60, derandomize=True, deadline=None, database=None)
@given(st.lists(PIECES | st.text(), max_size=8), st.sampled_from(["\n", " ", ""]))
def test_no_output_is_both_free_of_failures_and_complete(pieces, joint):
    failures, gap = read_failures(joint.join(pieces))
    assert failures or gap
    assert new_failures(failures, failures) == []
