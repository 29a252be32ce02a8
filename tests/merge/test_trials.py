"""What a trial merge finds, and what it says each side did. These run in-process."""

import os
from contextlib import closing
from unittest.mock import Mock

import pytest

from repotector.git.snapshot import Snapshot
from repotector.git.squashes import MergeStatus
from repotector.merge.regressions import MergeFindings
from repotector.merge.sides import FETCHED, INTEGRATION, REF, WORKTREE, Side, ref_side
from repotector.merge.trial import Trials
from repotector.operations.merge_check.check import merge_check
from repotector.workspace.workspace import Workspace
from tests.merge.pairs import UTIL, WITHOUT_PARSE, numbered
from tests.support.repos import code_lines

INTENT = ".repotector/intent.json"
LAYERS = [{"name": "ui", "paths": ["ui/**"], "mayImport": []}, {"name": "db", "paths": ["db/**"]}]
LAYERED = {INTENT: {"domain": "shop", "boundedContexts": LAYERS}}
BUDGETED = {INTENT: {"domain": "shop", "standards": {"maxFileLines": 100}}}
NO_CYCLES = {INTENT: {"domain": "shop", "gates": {"cycles": "error"}}}
PACKAGE = {"shop/__init__.py": "", "shop/util.py": UTIL}
USER = {"user.py": "import os\nfrom shop.util import parse\nimport sys\n"}
ROWS, READS_ROWS = {"db/rows.py": "ROWS = 1\n"}, "from db.rows import ROWS\n"


def trial(repo, target):
    with Workspace(str(repo.path)) as workspace:
        (found,) = (each for each in merge_check(workspace).merges if each.target == target)
        return found


def against_main(repo, base, ours, theirs):
    """`alpha` has these uncommitted edits, and `main` has moved on by a commit."""
    repo.commit(base).git("branch", "alpha")
    repo.commit(theirs).git("switch", "-q", "alpha")
    return trial(repo.write(ours), "main")


def stories(findings):
    return [each.explanation for each in findings]


def grown(first=0, last=0, middle=80):
    return code_lines(first, "first") + code_lines(middle) + code_lines(last, "later")


@pytest.mark.parametrize(
    ("base", "ours", "theirs", "told"),
    [
        (
            PACKAGE,
            USER,
            {"shop/util.py": WITHOUT_PARSE},
            "main removed `parse` from shop/util.py, alpha now imports it",
        ),
        (
            PACKAGE | {"shop/a.py": "", "shop/z.py": "x = 1\n"},
            {"shop/util.py": None},
            {"user.py": "import shop.a\nimport shop.util\nimport shop.z\n"},
            "alpha deleted shop/util.py, main now imports it",
        ),
        (
            {"a.ts": "export const a = 1;\n", "index.ts": 'export * from "./a";\n'},
            {"a.ts": "export const b = 1;\n"},
            {"user.ts": 'import { a } from "./index";\n'},
            "alpha removed `a` from a.ts, main now imports it",
        ),
        (
            {"a.ts": "export const a = 1;\n", "user.ts": code_lines(9)},
            {"user.ts": None, "deep/user.ts": code_lines(9)},
            {"user.ts": f'import {{ a }} from "./a";\n{code_lines(9)}'},
            "alpha moved user.ts to deep/user.ts, main added its import of `./a`",
        ),
        (
            NO_CYCLES | {"a.py": "", "b.py": "import c\n", "c.py": ""},
            {"c.py": "import a\n", "b.py": "import c\nx = 1\n"},
            {"a.py": "import b\n"},
            "alpha made c.py import a.py, main made a.py import b.py",
        ),
        (
            LAYERED | ROWS | {"page.py": UTIL, "a.py": "", "z.py": ""},
            {"page.py": f"import a\n{READS_ROWS}import z\n{UTIL}"},
            {"page.py": None, "ui/page.py": UTIL},
            "main moved page.py to ui/page.py, alpha made page.py import db/rows.py",
        ),
        (
            ROWS | {INTENT: {"domain": "shop"}, "ui/page.py": ""},
            {"ui/page.py": code_lines(260) + READS_ROWS},
            LAYERED | {"!first.md": ""},
            f"main changed {INTENT}, alpha made ui/page.py import db/rows.py",
        ),
        (
            BUDGETED | {"big.py": grown(middle=97)},
            {"big.py": grown(first=3, middle=97)},
            {"big.py": None, "moved.py": grown(last=1, middle=97)},
            "alpha added 3 lines, main added 1 line",
        ),
    ],
)
def test_a_regression_of_the_merge_says_what_each_side_did(repo, base, ours, theirs, told):
    found = against_main(repo, base, ours, theirs)
    assert set(stories(found.regressions)) == {told}
    assert (found.verdict, found.warnings, found.notes) == ("fail", [], [])


CART = "class Cart:\n    def total(self): ...\ndef show(value): ...\n"
PAY = "from cart import Cart, show\n"
STORE = "import abc\nclass Store(abc.ABC):\n    @abc.abstractmethod\n    def get(self): ...\n"
DISK = "from store import Store\nclass Disk(Store):\n    def get(self): return 1\n"


@pytest.mark.parametrize(
    ("base", "ours", "theirs", "told"),
    [
        (
            {"cart.py": CART, "pay.py": f"{PAY}{code_lines(9)}"},
            {"cart.py": f"import os\n{CART}", "pay.py": f"{PAY}show(1)\n{code_lines(9)}"},
            {"cart.py": CART.replace("value", "value, width"), "pay.py": None}
            | {"moved.py": f"{PAY}{code_lines(9)}"},
            "main changed `show` in cart.py, alpha added a use of it",
        ),
        (
            {"cart.py": CART},
            {"cart.py": CART.replace("total", "amount")},
            {"pay.py": f"{PAY}Cart().total()\n"},
            "alpha removed `total` from cart.py, main added a use of it",
        ),
        (
            {"store.py": STORE},
            {"store.py": f"{STORE}    @abc.abstractmethod\n    def put(self): ...\n"},
            {"disk.py": DISK},
            "alpha changed store.py, main added `Disk`",
        ),
        (
            {"a.py": code_lines(9)},
            {"a.py": f"def tax(rate): ...\n{code_lines(9)}"},
            {"a.py": f"{code_lines(9)}def tax(): ...\n"},
            "alpha added `tax`, main added it too",
        ),
    ],
)
def test_a_broken_reference_says_who_changed_it_and_who_uses_it(repo, base, ours, theirs, told):
    assert stories(against_main(repo, base, ours, theirs).regressions) == [told]


@pytest.mark.parametrize(
    ("base", "ours", "theirs"),
    [
        (PACKAGE, {"user.py": "from shop.util import absent\n"}, {"b.py": ""}),
        (PACKAGE, {"b.py": ""}, {"user.py": "from shop.util import absent\n"}),
        (BUDGETED | {"big.py": grown()}, {"big.py": grown(first=40)}, {"big.py": grown(last=18)}),
        (BUDGETED | {"big.py": grown()}, {"big.py": grown(first=2)}, {"big.py": grown(last=40)}),
        (LAYERED | ROWS, {"ui/page.py": READS_ROWS}, {"b.py": ""}),
        (LAYERED | ROWS, {"ui/page.py": READS_ROWS}, {INTENT: LAYERED[INTENT] | {"domain": "b"}}),
        (ROWS, {"ui/page.py": READS_ROWS}, LAYERED),
    ],
)
def test_what_one_side_breaks_alone_is_left_to_that_sides_gates(repo, base, ours, theirs):
    found = against_main(repo, base, ours, theirs)
    assert (found.verdict, found.warnings) == ("pass", [])


@pytest.mark.parametrize("level", ["error", "warn"])
def test_only_findings_that_hold_however_a_conflict_is_settled_are_reported(repo, level):
    intent = {INTENT: {"domain": "shop", "gates": {"broken-imports": level}}}
    ours = {"shop/util.py": f"{WITHOUT_PARSE}OURS = 1\n"}
    theirs = {"shop/util.py": f"{UTIL}THEIRS = 1\n", "b.py": "from shop.util import THEIRS\n"}
    found = against_main(repo, PACKAGE | intent, ours, theirs | USER)
    assert [each.path for each in found.conflicts] == ["shop/util.py"]
    reported = found.regressions if level == "error" else found.warnings
    assert [each.finding.subject for each in reported] == ["parse"]
    assert len([*found.regressions, *found.warnings]) == 1


@pytest.mark.parametrize("end", ["\n", "\0"], ids=["text", "binary"])
def test_a_conflict_that_a_merge_driver_might_settle_is_a_doubt(repo, end):
    repo.git("config", "merge.own.driver", "true")
    base = {".gitattributes": "a.txt merge=own\n", "a.txt": f"base{end}"}
    found = against_main(repo, base, {"a.txt": f"ours{end}"}, {"a.txt": f"theirs{end}"})
    assert (found.verdict, found.conflicts) == ("unknown", [])
    assert 'merge driver "own"' in found.doubts[0].reason


def test_an_edit_that_cannot_be_read_is_a_doubt_only_where_the_other_side_changed_too(repo):
    repo.git("config", "filter.own.clean", "cat")
    base = {".gitattributes": "*.txt filter=own\n"} | {f"{name}.txt": "" for name in "abc"}
    found = against_main(repo, base, {f"{name}.txt": "ours" for name in "abc"}, {"b.txt": "main"})
    assert found.doubts == [("both may have changed b.txt", "stage it in alpha")]
    assert found.notes == [
        "uncommitted changes to a.txt, b.txt and 1 more in alpha could not be read"
    ]


def test_unrelated_histories_cannot_be_told(repo):
    repo.commit({"a.py": ""}).git("switch", "-q", "--orphan", "alpha")
    found = trial(repo.commit({"b.py": ""}), "main")
    assert found.verdict == "unknown"
    assert "unrelated" in found.doubts[0].remedy


def test_a_side_that_cannot_be_merged_now_is_a_doubt_from_either_end(pair):
    pair.main.write({".git/worktrees/alpha/BISECT_START": ""})
    assert trial(pair.alpha, "main").verdict == trial(pair.beta, "alpha").verdict == "unknown"


def test_what_main_changed_between_two_starting_points_is_neither_sides_work(repo):
    older = repo.commit({"notes.txt": numbered()}).add_worktree("../older", "older")
    moved_on = {"at_1": "a\nb\nc", "at_10": "main"}
    newer = repo.commit({"notes.txt": numbered(**moved_on)}).add_worktree("../newer", "newer")
    older.write({"notes.txt": numbered(at_10="older", at_20="older")})
    newer.write({"notes.txt": numbered(**moved_on, at_20="newer")})
    repo.commit({"notes.txt": numbered(**moved_on, at_20="later")})
    for side, target, starts in ((older, "newer", (20, 22)), (newer, "older", (22, 20))):
        (conflict,) = trial(side, target).conflicts
        assert [(ours.start, theirs.start) for ours, theirs in conflict.hunks] == [starts]


def test_after_a_squash_only_the_later_work_is_merged(pair):
    main, alpha, beta = pair
    squashed = alpha.commit({"notes.txt": numbered(at_5="first")}).git("rev-parse", "HEAD")
    main.commit({"notes.txt": numbered(at_5="first")}, "squash")
    beta.git("merge", "-q", "main")
    alpha.write({"notes.txt": numbered(at_5="second")})
    beta.write({"README.md": "# Beta\n"})
    note = f"alpha was squash-merged up to {squashed[:12]}: rebase what came after"
    for side, target in ((alpha, "main"), (alpha, "beta"), (beta, "alpha")):
        found = trial(side, target)
        assert (found.verdict, found.notes) == ("pass", [note])
    # Git itself would stop at this commit, as it knows nothing of the squash.
    assert trial(alpha.commit(), "main").verdict == "fail"


@pytest.mark.parametrize(("before", "added"), [({}, 200), ({"big.py": grown()}, 120)])
def test_a_side_that_added_no_lines_is_named_for_what_it_did_change(repo, before, added):
    loose = {INTENT: {"domain": "shop", "standards": {"maxFileLines": 300}}}
    found = against_main(repo, loose | before, {"big.py": grown(last=120)}, BUDGETED)
    assert stories(found.regressions) == [f"alpha added {added} lines, main changed {INTENT}"]


def test_each_broken_import_of_one_file_has_its_own_story(repo):
    base = PACKAGE | {"shop/a.py": "a = 1\n", "shop/b.py": "b = 2\n"}
    user = {"user.py": "import shop.a\nimport shop.b\n"}
    found = against_main(repo, base, {"shop/a.py": None, "shop/b.py": None}, user)
    assert stories(found.regressions) == [
        f"alpha deleted shop/{name}.py, main now imports it" for name in "ab"
    ]


def test_a_driver_cannot_settle_a_file_that_one_side_deleted(repo):
    repo.git("config", "merge.own.driver", "true")
    base = {".gitattributes": "a.txt merge=own\n", "a.txt": "base\n"}
    found = against_main(repo, base, {"a.txt": None}, {"a.txt": "theirs\n"})
    assert [each.kind for each in found.conflicts] == ["modify/delete"]


def test_a_worktree_with_a_history_of_its_own_cannot_be_told_from_either_end(pair):
    pair.alpha.git("switch", "-q", "--orphan", "anew")
    pair.alpha.commit({"a.py": ""})
    pair.beta.write({"b.py": ""})
    assert trial(pair.alpha, "beta").verdict == trial(pair.beta, "anew").verdict == "unknown"


def test_what_main_did_after_both_sides_left_hides_no_regression_between_them(pair):
    pair.alpha.write({"shop/util.py": WITHOUT_PARSE})
    pair.beta.write(USER)
    pair.main.commit({"shop/util.py": WITHOUT_PARSE})
    assert trial(pair.alpha, "beta").verdict == "fail"


@pytest.mark.parametrize("kind", [INTEGRATION, WORKTREE, FETCHED, REF])
def test_a_side_without_work_is_merged_only_with_a_ref_that_was_asked_for(repo, kind):
    with Workspace(str(repo.commit().path)) as workspace:
        git = workspace.repo
        ours = Side("ours", WORKTREE, Snapshot(git.head), MergeStatus(git.head))
        theirs = Side("theirs", kind, Snapshot(git.head, opaque=("a.txt",)))
        with closing(Trials(git, git.head, examiner=None)) as trials:
            assert bool(trials.run(ours, theirs).notes) is (kind == REF)


def test_closing_the_trials_closes_the_examiner_and_removes_the_private_objects(repo):
    repo.commit().git("branch", "alpha")
    repo.commit({"a.py": ""}).git("switch", "-q", "alpha")
    make_examiner = Mock(**{"return_value.examine.return_value": MergeFindings([], [], [], [])})
    with Workspace(str(repo.commit({"b.py": ""}).path)) as workspace:
        git = workspace.repo
        with closing(Trials(git, None, make_examiner)) as trials:
            trials.run(ref_side(git, "alpha"), ref_side(git, "main"))
            objects = make_examiner.call_args.args[0].environment["GIT_OBJECT_DIRECTORY"]
            assert os.path.isdir(objects)
    assert not os.path.exists(objects)
    make_examiner.return_value.close.assert_called_once()
