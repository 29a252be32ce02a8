import subprocess
import sys

import pytest

from repotector.gates.canon_patterns import PatternError, violations
from tests.support.mcp import connect

NO_LOG = {
    "id": "no-console",
    "pattern": r"console\.log\(",
    "message": "Logs go through the logger",
    "canonicalFix": "use log.info()",
}
OLD = "console.log('cart', items);\nconsole.log('total');\n"


def places(findings):
    return [(each["path"], each["line"]) for each in findings if each["gate"] == "canon"]


def lines(pattern, text, flags="m"):
    rule = {"id": "rule", "pattern": pattern, "flags": flags}
    return [violation.line for violation in violations([rule], text, seconds=0.2)]


def test_a_violation_gives_its_place_reason_and_fix(repo):
    repo.guard(canonRules=[NO_LOG]).write({"cart.js": "//\nconsole.log(1)\n"})
    assert repo.run("canon-check", status=1).stdout.splitlines()[:3] == [
        "verdict: fail (1 new violation of 1 rule)",
        "Regressions:",
        "  cart.js:2: no-console: Logs go through the logger [canon]",
    ]
    assert repo.json("gates", status=1)["regressions"][0]["fix"] == "use log.info()"


def test_an_agent_gets_the_violation_with_its_fix(repo):
    repo.guard(canonRules=[NO_LOG]).write({"cart.js": OLD, "tax.js": ""})
    with connect(repo) as agent:
        agent.handshake()
        assert "fix: use log.info()" in agent.call("canon_check")
        assert agent.call("canon_check", changedFiles=["tax.js"]).startswith("verdict: pass")


def test_one_fixed_and_one_added_fails_on_the_new_one(repo):
    repo.write({"cart.js": OLD}).guard(canonRules=[NO_LOG])
    repo.write({"cart.js": "console.log('tax');\nconsole.log('total');\n"})
    verdict = repo.json("canon-check", status=1)
    assert places(verdict["regressions"]) == [("cart.js", 1)]
    assert places(verdict["debt"]) == [("cart.js", 2)]


def test_a_copy_of_a_known_violation_is_new(repo):
    repo.write({"cart.js": OLD}).guard(canonRules=[NO_LOG])
    repo.write({"cart.js": "console.log('total');\n" + OLD})
    (finding,) = repo.json("canon-check", status=1)["regressions"]
    assert "alike on lines 1, 3" in finding["message"]


def test_moving_rewrapping_and_renaming_keep_a_violation_known(repo):
    repo.write({"cart.js": OLD}).guard(canonRules=[NO_LOG])
    baseline = repo.read(".repotector/baseline.json")
    wrapped = (
        '// Cart\r\n  console.log(\r\n    "cart",\r\n    items,\r\n  )\r\nconsole.log("total")'
    )
    repo.write({"cart.js": wrapped})
    assert places(repo.json("gates")["debt"]) == [("cart.js", 2), ("cart.js", 6)]
    repo.run("baseline")
    assert repo.read(".repotector/baseline.json") == baseline
    repo.write({"cart.js": None, "basket.js": OLD}).run("gates")


def test_scope_severity_and_chosen_files(repo):
    scoped = {"id": "no-todo", "pattern": "TODO", "paths": ["docs/**"], "severity": "warn"}
    repo.guard(canonRules=[NO_LOG, scoped], scan={"excludeGlobs": ["old/**"]})
    names = "src/a.js src/b.html docs/a.md vendor/a.js old/a.js"
    repo.write(dict.fromkeys(names.split(), "console.log(1) // TODO\n"))
    repo.write({"src/wide.js": "console.log(1)".encode("utf-16")})
    verdict = repo.json("canon-check", status=1)
    assert places(verdict["regressions"]) == [
        ("src/a.js", 1),
        ("src/b.html", 1),
        ("src/wide.js", 1),
    ]
    assert places(verdict["warnings"]) == [("docs/a.md", 1)]
    assert repo.json("canon-check", "docs")["verdict"] == "pass"
    chosen = repo.json("canon-check", "a.js", cwd="src", status=1)
    assert places(chosen["regressions"]) == [("src/a.js", 1)]
    assert "typo.js is not a file" in repo.run("canon-check", "typo.js", status=2).stderr


@pytest.mark.parametrize(("pattern", "cause"), [("(a|aa)+$", "ran past"), ("(", "is invalid")])
def test_a_runaway_or_invalid_pattern_cannot_tell(repo, pattern, cause):
    repo.guard(canonRules=[{"id": "bad", "pattern": pattern, "paths": ["*.js"]}])
    repo.write({"a.js": "a" * 80 + "!"}).git("add", "-A")
    verdict = repo.json("gates", "--staged", status=2)
    assert verdict["verdict"] == "unknown"
    assert f'canon rule "bad" {cause}' in verdict["unsure"][0]["message"]


@pytest.mark.parametrize(
    ("pattern", "flags", "text", "expected"),
    [
        ("^var ", "m", "let a\nvar b", [2]),
        ("^var ", "g", "let a\nvar b", []),
        ("TODO", "giy", "\ntodo", [2]),
        ("a.b", "s", "a\nb", [1]),
        (r"(?<quote>['\"])x\k<quote>", "", "'x\"\n'x'", [2]),
        ("try[^]*?catch", "", "try\ncatch", [1]),
        (r"\u{1F600}|\cI|\p{Lu}", "u", "\N{GRINNING FACE}\n\t\nÉ\né", [1, 2, 3]),
        ("style={{|log{e}", "", "lag\nstyle={{\nlog{e}", [2, 3]),
        (r"a{2,}\/", "", "a/\naa/", [2]),
        (";$", "m", "a;\r\nb\r\n", [1]),
        (r"^\s*print", "m", "a\n\n\n  print", [4]),
        (r"(?![\s\S]*Copyright)", "", "a\nb", [1]),
    ],
)
def test_javascript_patterns_keep_their_meaning(pattern, flags, text, expected):
    assert lines(pattern, text, flags) == expected


def test_an_unknown_flag_is_refused():
    with pytest.raises(PatternError, match='unknown flag "q"'):
        lines("a", "a", "q")


def test_hooks_pay_for_no_engine_and_no_atlas_until_a_rule_applies():
    script = (
        "import sys, repotector.base.secrets as s, repotector.gates.canon_patterns as c;"
        "s.find_secrets('x = 1'); c.violations([], 'x = 1');"
        "print({'regex', 'hashlib', 'sqlite3', 'pydantic'} & set(sys.modules))"
    )
    assert subprocess.check_output([sys.executable, "-c", script], text=True).strip() == "set()"
