"""Which findings block a change, which warn, and which are old debt."""

import pytest

from repotector.base.errors import CorruptCacheError, RepotectorError
from repotector.base.verdicts import EXIT_STATUS
from repotector.gates.baseline import BASELINE_PATH
from repotector.gates.finding import UNFETCHED
from repotector.gates.gate import DEBT, WARNING, ChangeGate, StateGate
from repotector.gates.verdict import Verdict
from tests.gates.scripted import find_written, finding, install_gates, listing, subjects, verdict_on

SCRIPT = StateGate(find_written)
OLD, NEW = finding("a.txt", "old"), finding("a.txt", "new", line=2)


@pytest.fixture(autouse=True)
def gates(monkeypatch):
    installed = {"script": SCRIPT}
    install_gates(monkeypatch, installed)
    return installed


@pytest.fixture
def changed(repo):
    """`a.txt` has one committed finding, and gains another."""
    return repo.commit({"a.txt": "blocks old"}).write({"a.txt": "blocks old\nblocks new"})


def waiving(*findings):
    return {"accepted": [{"finding": each.id, "why": "known"} for each in findings]}


def test_only_what_the_change_introduced_counts_and_each_effect_has_its_list(repo):
    repo.commit({"a.txt": "blocks a\nwarns b\nskipped c\nunsure d", "untouched.txt": "blocks z"})
    repo.write({"a.txt": "warns f\nblocks e\nunsure d\nskipped c\nwarns b\nblocks a\nskipped g"})
    assert subjects(verdict_on(repo)) == {
        "regressions": "e",
        "warnings": "f",
        "debt": "b a",
        "skipped": "c g",
        "unsure": "d",
    }


@pytest.mark.parametrize(
    ("options", "expected"),
    [
        ({"intent": {"gates": {"script": "warn"}}}, {"warnings": "new", "debt": "old"}),
        ({"intent": {"gates": {"script": "off"}}}, {}),
        ({"intent": waiving(NEW)}, {"debt": "old new"}),
        ({"excused": listing(NEW)}, {"debt": "old new"}),
        # A listed finding that the parent does not have was mended once, and may not come back.
        ({"baseline": listing(NEW)}, {"regressions": "new", "debt": "old"}),
        ({"baseline": listing(NEW), "whole": True}, {"regressions": "new", "debt": "old"}),
    ],
)
def test_the_policy_settles_what_a_new_finding_does(changed, options, expected):
    assert subjects(verdict_on(changed, **options)) == expected


def test_a_gate_may_weigh_a_blocking_finding_as_a_warning(changed, gates):
    gates["script"] = SCRIPT._replace(weigh=lambda *_: WARNING)
    assert subjects(verdict_on(changed)) == {"warnings": "old new"}


def test_a_gate_that_is_left_out_does_not_stop_the_later_ones(changed, gates):
    gates["later"] = ChangeGate(lambda change: [finding("a.txt", "edit", gate="later")])
    assert subjects(verdict_on(changed, without=["script"])) == {"regressions": "edit"}


def test_an_uncommitted_secret_cannot_be_excused(changed, gates):
    secret = finding("b.py", "key", gate="secret-hygiene")
    gates.clear()
    gates["secret-hygiene"] = StateGate(lambda tree, _: [secret] if tree.atlas.file("b.py") else [])
    verdict = verdict_on(changed.write({"b.py": ""}), excused=listing(secret))
    assert verdict.regressions == [secret]


def test_a_merge_answers_only_for_what_no_parent_has(repo, gates):
    steps = []
    gates["edits"] = ChangeGate(lambda change: steps.append(change) or [])
    ours = repo.commit({"a.txt": "blocks ours", "b.txt": "blocks b"}).git("rev-parse", "HEAD")
    repo.commit({"a.txt": "blocks theirs", "b.txt": None, "c.txt": "blocks c"})
    repo.write({"a.txt": "blocks ours\nblocks theirs\nblocks new", "b.txt": "blocks b"})
    assert subjects(verdict_on(repo, [ours, "HEAD"])) == {
        "regressions": "new",
        "debt": "ours theirs",
    }
    assert [(list(change.changes), change.is_review) for change in steps] == [(["a.txt"], False)]


def test_a_renamed_file_keeps_its_debt(changed):
    changed.write({"a.txt": None, "b.txt": "blocks old"})
    assert subjects(verdict_on(changed)) == {"debt": "old"}


@pytest.mark.parametrize(
    ("narrowed", "expected"),
    [
        ({"affected_paths": lambda *_: None}, {"regressions": "new", "debt": "old far"}),
        ({"affected_paths": lambda *_: None, "suspects": lambda *_: ["far.txt"]}, {"debt": "far"}),
    ],
)
def test_a_gate_says_where_a_change_can_have_effects(repo, gates, narrowed, expected):
    gates["script"] = SCRIPT._replace(**narrowed)
    repo.commit({"a.txt": "blocks old", "far.txt": "blocks far"})
    assert subjects(verdict_on(repo.write({"a.txt": "blocks old\nblocks new"}))) == expected


@pytest.mark.parametrize("weight", [None, WARNING])
def test_a_comparison_adds_findings_only_on_lines_that_have_no_new_one(changed, gates, weight):
    extra = [finding("a.txt", f"extra{line}", line) for line in (1, 2, 3)]
    gates["script"] = SCRIPT._replace(compare=lambda change: extra)
    expected = {"regressions": "extra1 new extra3", "debt": "old"}
    if weight:
        gates["script"] = gates["script"]._replace(
            weigh=lambda found, *_: DEBT if found == OLD else weight
        )
        expected |= {"regressions": "extra1 extra3", "warnings": "new"}
    assert subjects(verdict_on(changed)) == expected


@pytest.mark.parametrize(
    ("edited", "path", "cause", "expected"),
    [
        ("ours/a.py", "ours/a.py", "ours/a.py", {"regressions": "x"}),
        ("theirs/b.py", "ours/a.py", "theirs/b.py", {"regressions": "x"}),
        ("ours/a.py", "theirs/b.py", "ours/a.py", {"regressions": "x"}),
        ("theirs/b.py", "theirs/b.py", "ours/a.py", {"warnings": "x"}),
        ("theirs/b.py", "theirs/b.py", ".repotector/intent.json", {"regressions": "x"}),
        ("theirs/b.py", "theirs/b.py", "theirs/b.py", {}),
    ],
)
def test_a_fault_outside_the_scope_blocks_only_if_the_team_caused_it(
    repo, gates, edited, path, cause, expected
):
    gates["script"] = ChangeGate(lambda change: [finding(path, "x", causes=(cause,))])
    repo.commit().write({edited: ""})
    assert subjects(verdict_on(repo, intent={"scope": ["ours/**"]})) == expected


def test_a_file_that_a_partial_clone_lacks_leaves_the_verdict_open_only_if_it_changed(repo, gates):
    gates["script"] = SCRIPT._replace(affected_paths=lambda *_: None)
    repo.commit({"same.txt": f"skipped same {UNFETCHED}"})
    lines = [f"skipped edited {UNFETCHED}", "skipped large zipped", f"blocks other {UNFETCHED}"]
    verdict = verdict_on(repo.write({"a.txt": "\n".join([*lines, f"warns last {UNFETCHED}"])}))
    assert subjects(verdict) == {
        "regressions": "other",
        "warnings": "last",
        "skipped": "large same",
        "unsure": "edited",
    }
    assert verdict.unsure[0].effect == "unsure"
    assert "git" in verdict.unsure[0].fix


def test_only_unread_code_that_could_be_committed_leaves_the_verdict_open(repo):
    unread = ("code.py", "data.json", "held.py", "logo.png", "notes.md", "vendor/lib.py")
    verdict = verdict_on(
        repo.commit(),
        snapshot={"opaque": unread, "held_back": ("held.py",)},
        intent={"scope": ["/*.*"]},
    )
    assert [each.place for each in verdict.unsure] == ["code.py"]
    assert [each.place for each in verdict.skipped] == list(unread[1:-1])
    assert [each.path for each in verdict.skipped if "skip-worktree" in each.message] == ["held.py"]


def failing(error):
    def find(change):
        raise error

    return ChangeGate(find)


@pytest.mark.parametrize(
    ("error", "shown"), [(RepotectorError("no luck"), "no luck"), (KeyError(1), "KeyError(1)")]
)
def test_a_gate_that_fails_hides_no_regression_and_never_passes(changed, gates, error, shown):
    gates["broken"] = failing(error)
    verdict = verdict_on(changed)
    assert verdict.regressions == [NEW]
    assert [each.text() for each in verdict.unsure] == [
        f".repotector/intent.json: this gate could not run: {shown} [broken]"
    ]
    with pytest.raises(type(error)):
        verdict_on(changed, without=["script"])


def test_a_damaged_cache_stops_the_judgement_so_that_it_can_be_repeated(changed, gates):
    gates["broken"] = failing(CorruptCacheError("damaged"))
    with pytest.raises(CorruptCacheError):
        verdict_on(changed)


@pytest.mark.parametrize(
    ("filled", "outcome", "status"),
    [
        ("warnings debt skipped", "pass", 0),
        ("warnings unsure", "unknown", 2),
        ("regressions", "fail", 1),
        ("regressions unsure", "fail", 1),
    ],
)
def test_a_regression_outranks_a_doubt_and_nothing_else_stops_a_pass(filled, outcome, status):
    verdict = Verdict._make([OLD] if name in filled else [] for name in Verdict._fields)
    assert (verdict.outcome, EXIT_STATUS[verdict.outcome]) == (outcome, status)
    assert verdict.data()["verdict"] == outcome
    assert verdict.only(lambda each: each != OLD).outcome == "pass"


def test_a_damaged_baseline_is_reported_first_whatever_the_levels(changed):
    damaged = listing()._replace(stands_in_for=RepotectorError("it is damaged"))
    verdict = verdict_on(changed.write({BASELINE_PATH: "{", "b.txt": "blocks b"}), baseline=damaged)
    assert [each.path for each in verdict.regressions] == [BASELINE_PATH, "a.txt", "b.txt"]
