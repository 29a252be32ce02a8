"""Which edits to settings, scripts and suppressions ask less. An empty rule stands for silence."""

import pytest

from tests.support.weakening import findings, rules

CODE = {
    "shop/tax.py": "from shop.rates import rate\nRATE = rate()\n",
    "shop/rates.py": "def rate(): ...\n",
    "tests/unit/test_tax.py": "",
    "tests/slow/test_db.py": "",
    "src/cart.ts": "export const total = sum(1);\n",
    "src/cart.test.ts": "",
    "src/test/java/TaxTest.java": "",
    "src/lib.rs": "pub fn tax() {}\n",
    "db/db.go": "package db\n",
}
SETTINGS, COMMAND, NOT_RUN = "weaker-settings", "weaker-command", "check-not-run"
PYPROJECT = """[tool.pytest.ini_options]
addopts = "-q --strict-markers"
testpaths = ["tests"]
[tool.coverage.report]
fail_under = 90
omit = ["docs/*"]
[tool.mypy]
strict = true
[tool.ruff.lint]
select = ["E", "F", "B0"]
ignore = ["E501"]
"""
WORKFLOW = """jobs:
  test:
    steps:
      - uses: actions/checkout@v4
      - run: uv run pytest tests --cov-fail-under=90
      - run: |
          go test -race ./...
          cargo clippy -- -D warnings
      - run: npm run lint
"""
SURE = "<project><build><plugins><plugin><artifactId>maven-surefire-plugin</artifactId>"
EDITS = {
    ("pyproject.toml", PYPROJECT): [
        ("-q", "-q --ignore=tests/slow", SETTINGS),
        ("-q", "-q -k 'not tax'", SETTINGS),
        ('["tests"]', '["tests/unit"]', SETTINGS),
        ("90", "60", SETTINGS),
        ("fail_under = 90\n", "", SETTINGS),
        ('"docs/*"', '"docs/*", "*/tax.py"', SETTINGS),
        ("strict = true", "strict = false", SETTINGS),
        ("true", "true\n[[tool.mypy.overrides]]\nmodule = 'shop'\nignore_errors = true", SETTINGS),
        ('"F", ', "", SETTINGS),
        ('"E501"', '"E501", "F821"', SETTINGS),
        ("90", "95", ""),
        ("-q", "-v", ""),
        ('"B0"', '"B"', ""),
        ('"docs/*"', '"docs/*", "build/*"', ""),
        ('["tests"]', '["tests/unit", "tests/slow"]', ""),
        ('"B0"]\nignore = [', '"B0", "PL"]\nignore = ["PLR0913", ', ""),
        ("[tool.mypy]", "[tool.mypy", ""),
    ],
    (".github/workflows/ci.yml", WORKFLOW): [
        ("=90", "=90 || true", COMMAND),
        ("=90", "=50", COMMAND),
        ("pytest tests", "pytest tests/unit", COMMAND),
        ("run lint", "run lint\n        continue-on-error: true", COMMAND),
        ("-race ", "", COMMAND),
        ("-race", "-race -skip TestTax", COMMAND),
        (" -- -D warnings", "", COMMAND),
        ("run lint", "run lint\n        if: false", COMMAND),
        ("npm run lint", "echo fine", NOT_RUN),
        ("npm run lint", "./scripts/lint.sh", ""),
        ("uv run pytest tests", "uvx --with six pytest tests -k tax", COMMAND),
        ("@v4", "@v5", ""),
        ("uv run pytest", "python -m pytest -x", ""),
        ("run lint", "run lint\n      - run: pytest -m smoke || true", ""),
    ],
    ("package.json", '{"scripts": {"test": "tsc && jest", "lint": "eslint --max-warnings 0 ."}}'): [
        ("tsc && ", "", NOT_RUN),
        ("jest", "jest --passWithNoTests", COMMAND),
        ("warnings 0", "warnings 50", COMMAND),
        ("}}", '}, "jest": {"testPathIgnorePatterns": ["cart"]}}', SETTINGS),
        ("jest", "vitest run", ""),
    ],
    ("tsconfig.json", '{"compilerOptions": {"strict": true, "noImplicitAny": true}} // ours'): [
        ('"strict": true', '"strict": false', SETTINGS),
        ("}}", '}, "exclude": ["src/cart.ts"]}', SETTINGS),
        ("}}", '}, "exclude": ["dist"]}', ""),
        (', "noImplicitAny": true', "", ""),
    ],
    (
        "vitest.config.ts",
        "export default f({ test: { coverage: { thresholds: { lines: 80 } } } })",
    ): [
        ("80", "8", SETTINGS),
        ("test: {", 'test: { exclude: ["**/cart.test.{js,ts}"],', SETTINGS),
        ("test: {", 'test: { exclude: ["**/node_modules/**"],', ""),
    ],
    ("eslint.config.js", 'export default [{ rules: { eqeqeq: ["error", "smart"] } }]'): [
        ('"error"', '"warn"', SETTINGS),
        ("rules: {", 'rules: { "no-undef": "off",', SETTINGS),
        ("[{", '[{ ignores: ["src/**"] }, {', SETTINGS),
        ("smart", "always", ""),
    ],
    (".golangci.yml", "linters:\n  enable:\n    - errcheck\n    - govet\n"): [
        ("    - govet\n", "", SETTINGS)
    ],
    ("Cargo.toml", '[lib]\n[lints.clippy]\nunwrap_used = "deny"\n'): [
        ("deny", "allow", SETTINGS),
        ("[lib]", "[lib]\ntest = false", SETTINGS),
    ],
    ("pom.xml", f"{SURE}<configuration/></plugin></plugins></build></project>"): [
        (
            "<configuration/>",
            "<configuration><skipTests>true</skipTests></configuration>",
            SETTINGS,
        ),
        (
            "<build>",
            "<properties><maven.test.skip>true</maven.test.skip></properties><build>",
            SETTINGS,
        ),
        ("<configuration/>", "<configuration><forkCount>2</forkCount></configuration>", ""),
    ],
    ("build.gradle", "test {\n  useJUnitPlatform()\n}\njar {\n}\n"): [
        ("test {", "test {\n  ignoreFailures = true", SETTINGS),
        ("test {", "test {\n  exclude '**/TaxTest*'", SETTINGS),
        ("jar {", "jar {\n  enabled = false", ""),
    ],
    ("tests/conftest.py", "import os\n"): [("os", "os\ncollect_ignore = ['slow']", SETTINGS)],
    ("Makefile", "test:\n\tgo test ./...\n"): [("\tgo", "\t-go", COMMAND), ("go", "$(GO)", "")],
}


@pytest.mark.parametrize(("path", "text"), EDITS, ids=[path for path, _ in EDITS])
def test_an_edit(repo, path, text):
    edits = EDITS[path, text]
    found = [rules(repo, CODE | {path: text}, {path: (old, new)}) for old, new, _ in edits]
    assert [(edit, it) for edit, it in zip(edits, found, strict=True) if it != edit[2]] == []


OLD_INI = "[coverage:report]\nfail_under = 90\n[flake8]\nselect = E,F\nignore = E501\n"


@pytest.mark.parametrize(
    ("change", "rule"),
    [
        ({"setup.cfg": None, "pyproject.toml": PYPROJECT}, ""),
        ({"setup.cfg": ("fail_under = 90\n", ""), ".coveragerc": "[report]\nfail_under=90\n"}, ""),
        ({"pytest.ini": "[pytest]\naddopts = --deselect tests/slow\n"}, SETTINGS),
        ({".eslintignore": "src/cart.ts\n"}, SETTINGS),
        ({"setup.cfg": None}, SETTINGS),
    ],
)
def test_a_change_of_files(repo, change, rule):
    assert rules(repo, CODE | {"setup.cfg": OLD_INI}, change) == rule


def test_a_finding_names_the_setting_and_its_line(repo):
    change = {"pyproject.toml": ("90", "60")}
    (found,) = findings(repo, {"pyproject.toml": PYPROJECT}, change)
    assert (found.line, found.message) == (5, "changed from 90 to 60: coverage report.fail-under")


@pytest.mark.parametrize(
    ("path", "old", "new", "is_found"),
    [
        ("shop/tax.py", "rate()", "rate()  # type: ignore", True),
        ("shop/tax.py", "rate()", "rate()  # noqa", True),
        ("shop/tax.py", "from", "# mypy: ignore-errors\nfrom", True),
        ("src/cart.ts", "export", "// @ts-ignore\nexport", True),
        ("src/cart.ts", "export", "/* eslint-disable */\nexport", True),
        ("src/cart.test.ts", "", "// @ts-nocheck\n", True),
        ("src/lib.rs", "pub", "#![allow(warnings)]\npub", True),
        ("db/db.go", "package", "//nolint:all\npackage", True),
        ("src/test/java/TaxTest.java", "", '@SuppressWarnings("all")\nclass A {}', True),
        ("shop/tax.py", "rate()", "rate()  # type: ignore[call-arg]  # noqa: E501", False),
        ("shop/tax.py", "rate()", "'# noqa'", False),
        ("src/cart.ts", "export", "// eslint-disable-next-line eqeqeq\nexport", False),
        ("src/cart.test.ts", "", "// @ts-ignore\nf(1);\n", False),
    ],
)
def test_a_new_suppression(repo, path, old, new, is_found):
    assert rules(repo, CODE, {path: (old, new)}) == "blanket-suppression" * is_found


def test_a_suppression_that_moves_or_whose_line_is_edited_is_not_new(repo):
    line = "RATE = rate(1)  # type: ignore\n"
    assert rules(repo, {"a.py": line}, {"a.py": "", "b.py": line}) == ""
    assert rules(repo, {"a.py": line}, {"a.py": ("1", "2")}) == ""


CART = "class Cart:\n    def total(self): ...\n"
PAY = "from cart import Cart\nCart().total()\n"
CART_TS = "export class Cart { total() {} }\n"
PAY_TS = 'import { Cart } from "./cart";\nnew Cart().total();\n'
USERS = {"cart.py": CART, "pay.py": PAY, "cart.ts": CART_TS, "pay.ts": PAY_TS}


@pytest.mark.parametrize(
    ("gate", "user", "marked", "name"),
    [
        ("broken-imports", "pay.py", ("import Cart", "import Cart  # type: ignore"), "Cart"),
        ("broken-imports", "pay.ts", ("import", "// @ts-expect-error: soon\nimport"), "Cart"),
        ("broken-references", "pay.py", ("total()", "total()  # noqa"), "total"),
        ("broken-references", "pay.py", ("total()", "total()  # ty: ignore[x]"), "total"),
        ("broken-references", "pay.ts", ("new", "// @ts-ignore\nnew"), "total"),
    ],
)
def test_only_a_suppression_that_was_there_before_excuses(repo, gate, user, marked, name):
    def effects(before, change):
        return [each.effect for each in findings(repo, before, change, gate)]

    renamed = {user.replace("pay", "cart"): (name, "Other")}
    assert effects(USERS, renamed | {user: marked}) == ["blocks"]
    assert "blocks" not in effects(USERS | {user: USERS[user].replace(*marked)}, renamed)
    assert effects(USERS, {user: marked}) == []


def test_a_new_test_may_expect_an_error(repo):
    test = PAY_TS.replace("new Cart().total", "// @ts-expect-error\nnew Cart().secret")
    assert findings(repo, USERS, {"cart.test.ts": test}, "broken-references") == []
