import json

import pytest

from repotector.gates.loosening import loosenings
from repotector.intent.intent import compile_intent
from tests.support.repos import code_lines
from tests.support.verdicts import (
    BASELINE,
    INTENT,
    LAYERED_FILES,
    LAYERS,
    SMALL_BUDGET,
    blocked,
    edit_intent,
    legacy,
    verdict,
)

NEW_FILE = {"new.py": code_lines(200, "fresh")}
OFFENDER = ("line-budget", "new.py")
UI, CORE, DB = LAYERS
RULE = {"id": "no-print", "pattern": "print", "paths": ["core/**", "ui/**"]}
STRICT = {
    "domain": "shop",
    "scope": ["core/**", "ui/**"],
    "scan": {"excludeGlobs": ["old/**", "!old/live.py"]},
    "structure": {"requiredPaths": ["README.md"]},
    "protect": {"paths": ["ci/deploy/**", "LICENSE"]},
    "boundedContexts": LAYERS,
    "canonRules": [RULE],
    "gates": {"cycles": "error"},
    "claims": {"onConflict": "deny"},
}


def reviewed(repo, *options):
    return blocked(repo.commit(), "--base", "main", *options)


def branch(repo):
    repo.git("switch", "-qc", "feature")
    return repo


@pytest.mark.parametrize(
    ("change", "keys"),
    [
        ({"standards": {"maxFileLines": 301}}, ["standards.maxFileLines"]),
        ({"standards": {"headroomPercent": 11}}, ["standards.headroomPercent"]),
        ({"standards": {"exemptKinds": ["source"]}}, ["standards.exemptKinds"]),
        ({"standards": {"exemptPaths": ["a.py"]}}, ["standards.exemptPaths"]),
        ({"gates": {"policy": "warn"}}, ["gates.cycles", "gates.policy"]),
        ({"scope": ["core/**"]}, ["scope"]),
        ({"scan": {"excludeGlobs": ["old/**"]}}, ["scan.excludeGlobs"]),
        ({"scan": {"excludeGlobs": ["!old/live.py", "old/**"]}}, ["scan.excludeGlobs"]),
        ({"structure": {}}, ["structure.requiredPaths"]),
        ({"protect": {"paths": ["ci/deploy/**", "LICENSE", "!*.yml"]}}, ["protect.paths"]),
        ({"boundedContexts": [UI, CORE, "db"]}, ["boundedContexts.db"]),
        ({"boundedContexts": [UI, CORE, DB | {"paths": []}]}, ["boundedContexts.db.paths"]),
        (
            {"boundedContexts": [UI | {"mayImport": ["db"]}, CORE, DB]},
            ["boundedContexts.ui.mayImport"],
        ),
        (
            {"boundedContexts": [UI | {"mayImport": None}, CORE, DB]},
            ["boundedContexts.ui.mayImport"],
        ),
        ({"canonRules": []}, ["canonRules.no-print"]),
        ({"canonRules": [RULE | {"pattern": "printf"}]}, ["canonRules.no-print.pattern"]),
        ({"canonRules": [RULE | {"severity": "warn"}]}, ["canonRules.no-print.severity"]),
        ({"canonRules": [RULE | {"paths": ["ui/**"]}]}, ["canonRules.no-print.paths"]),
        ({"accepted": [{"finding": "abc", "why": "later"}]}, ["accepted.abc"]),
        ({"claims": {}}, ["claims.onConflict"]),
        ({"standards": {"maxFileLines": 200, "exemptKinds": []}, "scope": []}, []),
        ({"scan": {}, "protect": {"paths": ["LICENSE", "ci/**"]}, "intent": "Sells."}, []),
        ({"canonRules": [RULE | {"paths": [], "message": "Log it."}, RULE | {"id": "b"}]}, []),
        ({"boundedContexts": [DB | {"mayImport": []}, UI | {"mayImport": []}, CORE]}, []),
    ],
)
def test_what_loosens_an_intent(tmp_path, change, keys):
    old, new = (
        compile_intent(json.dumps(data).encode(), str(tmp_path))
        for data in (STRICT, STRICT | change)
    )
    assert [each.key for each in loosenings(old, new)] == keys


def move_commit(repo):
    baseline = json.loads(repo.commit().read(BASELINE))
    repo.write({BASELINE: baseline | {"commit": repo.git("rev-parse", "HEAD")}})


@pytest.mark.parametrize(
    ("loosen", "path"),
    [
        (lambda repo: edit_intent(repo, standards={"maxFileLines": 500}), INTENT),
        (lambda repo: repo.write({INTENT: None}), INTENT),
        (lambda repo: repo.write({INTENT: "{"}), INTENT),
        (lambda repo: repo.run("baseline"), BASELINE),
        (lambda repo: repo.write({BASELINE: None}), BASELINE),
        (lambda repo: repo.write({BASELINE: "{"}), BASELINE),
        (move_commit, BASELINE),
    ],
)
def test_a_change_cannot_loosen_its_own_judge(repo, loosen, path):
    loosen(branch(legacy(repo)).write(NEW_FILE))
    assert reviewed(repo) == [OFFENDER, ("policy", path)]


def test_recording_a_larger_size_is_a_loosening(repo):
    branch(legacy(repo)).write({"big.py": code_lines(420)}).run("baseline")
    assert reviewed(repo) == [("policy", BASELINE)]


def test_tightening_passes_with_the_debt_that_it_uncovers(repo):
    branch(legacy(repo.write({"small.py": code_lines(80, "small")})))
    edit_intent(repo, standards={"maxFileLines": 50}).commit({"big.py": code_lines(300)})
    repo.run("baseline")
    assert reviewed(repo) == []


def test_approval_passes_a_new_limit_but_it_holds_only_from_the_merge_on(repo):
    edit_intent(branch(legacy(repo)), standards={"maxFileLines": 500})
    assert reviewed(repo, "--approved") == []
    [warning] = verdict(repo, "--base", "main", "--approved")["warnings"]
    assert "standards.maxFileLines rises from 100 to 500 (approved)" in warning["message"]
    assert reviewed(repo.write(NEW_FILE), "--approved") == [OFFENDER]


@pytest.mark.parametrize("command", [("baseline",), ("accept", "new.py", "--why", "a table")])
def test_an_approved_exception_holds_at_once(repo, command):
    branch(legacy(repo)).write(NEW_FILE).run(*command)
    assert [gate for gate, _ in reviewed(repo)] == ["line-budget", "policy"]
    assert reviewed(repo, "--approved") == []


@pytest.mark.parametrize(
    ("change", "path"),
    [
        ({"big.py": "# @generated\n" + code_lines(900)}, "big.py"),
        ({"big.py": None, "vendor/big.py": code_lines(400)}, "vendor/big.py"),
        (NEW_FILE | {".gitattributes": "new.py linguist-generated\n"}, "new.py"),
    ],
)
def test_marking_a_file_to_lift_its_budget_is_a_loosening(repo, change, path):
    assert reviewed(branch(legacy(repo)).write(change)) == [("policy", path)]


def test_a_new_context_cannot_take_a_file_from_under_its_rule(repo):
    branch(repo.commit(LAYERED_FILES).guard(boundedContexts=LAYERS))
    edit_intent(repo, boundedContexts=[*LAYERS, {"name": "free", "paths": ["core/price.py"]}])
    assert reviewed(repo) == [("policy", INTENT)]


def test_the_change_that_adds_repotector_passes(repo):
    branch(repo.commit({"big.py": code_lines(400), "ci/test.yml": "on: push\n"}))
    repo.write(NEW_FILE | {"ci/test.yml": "run: repotector gates\n"})
    repo.guard(standards=SMALL_BUDGET, protect={"paths": ["ci/**"]})
    assert reviewed(repo) == []
