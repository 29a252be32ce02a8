"""When every file is examined, a committed finding is debt only if the baseline knows it."""

import pytest

from repotector.gates.baseline import BASELINE_PATH, Baseline
from repotector.gates.finding import Size
from repotector.gates.gate import DEBT, REGRESSION, WARNING, ChangeGate, Policy, StateGate
from repotector.gates.references import BaselineReference
from repotector.git.process import GitError
from repotector.git.snapshot import MissingBlobError
from repotector.intent.intent import INTENT_PATH
from repotector.workspace.workspace import Workspace
from tests.gates.scripted import find_written, finding, install_gates, listing, subjects, verdict_on
from tests.support.repos import Repo

SCRIPT = StateGate(find_written)
LOST_COMMIT = "1" * 40
OLD = finding("a.txt", "old")


@pytest.fixture(autouse=True)
def gates(monkeypatch):
    installed = {"script": SCRIPT}
    install_gates(monkeypatch, installed)
    return installed


def head(repo):
    return repo.git("rev-parse", "HEAD")


def whole(repo, baseline=None, **options):
    return verdict_on(repo, baseline=baseline, whole=True, **options)


def shallow_clone(repo):
    repo.git("clone", "-q", "--depth=1", repo.path.as_uri(), "../shallow")
    return Repo(repo.path.parent / "shallow")


def test_what_was_committed_since_the_baseline_is_an_inherited_regression(repo):
    taken = head(repo.commit({"a.txt": "blocks old"}))
    repo.commit({"b.txt": "blocks later\nwarns mild\nskipped large\nblocks listed"})
    repo.write({"c.txt": "blocks new"})
    verdict = whole(repo, listing(finding("b.txt", "listed"), commit=taken))
    assert subjects(verdict) == {
        "regressions": "later new",
        "warnings": "mild",
        "debt": "old listed",
        "skipped": "large",
    }
    assert [each.is_inherited for each in verdict.regressions] == [True, False]
    assert not verdict.skipped[0].is_inherited


def test_a_finding_that_the_change_made_worse_is_not_inherited(repo, gates):
    def weigh(found, tree, earlier, baseline):
        return REGRESSION if earlier is baseline else WARNING

    gates["script"] = SCRIPT._replace(weigh=weigh)
    (found,) = whole(repo.commit().write({"a.txt": "blocks grown"})).regressions
    assert not found.is_inherited


def test_each_gate_answers_for_its_own_findings_also_when_they_come_from_the_cache(repo, gates):
    gates["other"] = StateGate(lambda *_: [finding("a.txt", "other", gate="other")])
    repo.commit({"a.txt": "blocks old"})
    assert subjects(whole(repo)) == subjects(whole(repo)) == {"debt": "other old"}


def test_a_finding_from_the_cache_still_blocks(repo):
    taken = head(repo.commit())
    repo.commit({"a.txt": "blocks later"})
    for _ in range(2):
        assert subjects(whole(repo, Baseline(taken))) == {"regressions": "later"}


def test_in_a_merge_the_debt_is_that_of_the_branch_that_is_merged_into(repo):
    theirs = head(repo.commit({"a.txt": "blocks theirs"}))
    repo.commit({"b.txt": "blocks ours"})
    assert subjects(whole(repo, parents=["HEAD", theirs])) == {"debt": "theirs ours"}


def test_a_baseline_whose_commit_is_lost_dates_from_the_commit_that_wrote_it(repo):
    repo.commit({"a.txt": "blocks first", INTENT_PATH: "{}"})
    repo.commit({"b.txt": "blocks second", BASELINE_PATH: "{}"}).commit({"c.txt": "blocks third"})
    for baseline in (Baseline(LOST_COMMIT), listing(OLD)):
        assert subjects(whole(repo, baseline)) == {"regressions": "third", "debt": "first second"}
    # With no baseline at all, debt dates from the commit that added the intent.
    assert subjects(whole(repo)) == {"regressions": "second third", "debt": "first"}


def test_until_the_policy_is_committed_all_that_is_committed_is_debt(repo):
    repo.commit({"a.txt": "blocks old"})
    for baseline in (Baseline(), Baseline(LOST_COMMIT)):
        assert subjects(whole(repo, baseline)) == {"debt": "old"}


def test_before_the_first_commit_nothing_is_debt_unless_it_is_excused(repo):
    repo.write({"a.txt": "blocks old\nblocks new"})
    verdict = whole(repo, listing(OLD), excused=listing(OLD))
    assert subjects(verdict) == {"regressions": "new", "debt": "old"}


def test_debt_follows_a_file_that_was_renamed_and_then_rewritten(repo):
    taken = head(repo.commit({"a.txt": "blocks old\n" + "skipped padding\n" * 9}))
    repo.git("mv", "a.txt", "b.txt")
    repo.commit().commit({"b.txt": "blocks old"})
    assert subjects(whole(repo, Baseline(taken))) == {"debt": "old"}


def test_an_entry_follows_a_renamed_file_that_the_baselines_own_commit_lacks(repo):
    taken = head(repo.commit())
    repo.commit({"a.txt": "blocks old"}).git("mv", "a.txt", "b.txt")
    assert subjects(whole(repo.commit(), listing(OLD, commit=taken))) == {"debt": "old"}


def test_the_commit_hook_finds_an_entry_under_the_name_that_its_file_once_had(repo, gates):
    gates["script"] = SCRIPT._replace(
        weigh=lambda found, tree, earlier, baseline: DEBT if baseline.has(found) else REGRESSION
    )
    padding = "skipped padding\n" * 9
    taken = head(repo.commit({"a.txt": f"{padding}blocks old\nblocks unlisted"}))
    repo.git("mv", "a.txt", "b.txt")
    repo.commit().write({"b.txt": f"{padding}blocks old\nblocks unlisted\n"})
    found = subjects(verdict_on(repo, baseline=listing(OLD, commit=taken)))
    assert (found["debt"], found["regressions"]) == ("old", "unlisted")


def test_the_entries_of_a_baseline_move_with_committed_and_uncommitted_renames(repo):
    texts = {"a.txt": "first\n", "b.txt": "second\n", "c.txt": "third\n"}
    taken = head(repo.commit(texts))
    repo.git("mv", "a.txt", "committed.txt")
    repo.commit().write({"b.txt": None, "uncommitted.txt": texts["b.txt"]})
    baseline = listing(*(finding(path, "old") for path in texts), commit=taken)
    with Workspace(str(repo.path)) as workspace:
        policy = Policy(workspace.intent, baseline)
        baseline = BaselineReference(workspace.atlases, workspace.atlas, policy, None, head(repo))
        moved = [path for _, _, path, _ in baseline.moved_baseline().entries]
    assert moved == ["committed.txt", "uncommitted.txt", "c.txt"]


def test_a_shallow_clone_cannot_tell_whether_an_unlisted_finding_is_old(repo):
    taken = head(repo.commit({"a.txt": "blocks old\nblocks unlisted\nwarns mild\nblocks waived"}))
    clone = shallow_clone(repo.commit({BASELINE_PATH: "{}"}))
    waiver = {"finding": finding("a.txt", "waived").id, "why": "known"}
    verdict = whole(clone, listing(OLD, commit=taken), intent={"accepted": [waiver]})
    assert subjects(verdict) == {"warnings": "mild", "debt": "old waived", "unsure": "unlisted"}
    assert "git fetch --unshallow" in verdict.unsure[0].fix
    assert subjects(whole(clone, Baseline(head(clone)))) == {"debt": "old unlisted mild waived"}


@pytest.mark.parametrize("error", [GitError, MissingBlobError])
def test_a_clone_that_cannot_read_the_old_commit_cannot_tell(repo, gates, error):
    taken = head(repo.commit({"a.txt": "blocks old"}))

    def find(tree, paths):
        if tree.atlas.snapshot.commit == taken:
            raise error.__new__(error)
        return find_written(tree, paths)

    gates["script"] = StateGate(find)
    assert subjects(whole(repo.commit({"a.txt": "blocks old\n"}), Baseline(taken))) == {
        "unsure": "old"
    }


@pytest.mark.parametrize("is_whole", [False, True])
def test_a_gate_is_told_the_sizes_in_the_parent_and_in_the_baseline(repo, gates, is_whole):
    sizes = {}

    def weigh(found, tree, earlier, baseline):
        sizes.setdefault(found.subject, (earlier.size_of(found), baseline.size_of(found)))
        return WARNING if found.subject == "c" else DEBT

    gates["script"] = SCRIPT._replace(weigh=weigh)
    taken = head(repo.commit({"a.txt": "warns a\n", "b.txt": "warns b\n"}))
    repo.commit({"b.txt": "warns b\n" * 2})
    repo.write({"a.txt": None, "moved.txt": "warns a\n", "b.txt": "warns b", "c.txt": "blocks c"})
    baseline = Baseline(taken, {finding("a.txt", "a").identity: Size(7, 70)})
    assert subjects(verdict_on(repo, baseline=baseline, whole=is_whole))["warnings"] == "c"
    # To stay fast, the commit hook never opens the baseline's own commit.
    unlisted = Size(1, 6) if is_whole else None
    assert sizes == {"a": ((1, 6), (7, 70)), "b": ((2, 12), unlisted), "c": (None, None)}


def test_what_a_committed_deletion_broke_is_reported_once_for_each_line(repo, gates):
    def compare(change):
        lines = (1, 2) if "gone.py" in change.changes else ()
        return [finding("a.txt", f"broken{line}", line, causes=("gone.py",)) for line in lines]

    gates["script"] = SCRIPT._replace(compare=compare)
    taken = head(repo.commit({"a.txt": "blocks old", "gone.py": "x = 1\n"}))
    repo.commit({"gone.py": None})
    assert subjects(whole(repo, Baseline(taken))) == {"regressions": "broken2", "debt": "old"}
    assert subjects(verdict_on(repo, baseline=Baseline(taken))) == {}


def test_what_would_have_blocked_an_edit_since_the_baseline_is_inherited(repo, gates):
    new, earlier = finding("a.txt", "new"), finding("b.txt", "earlier")
    mild, unsure = finding("c.txt", "mild", effect="warns"), finding("d.txt", "x", effect="unsure")
    gates["script"] = ChangeGate(
        lambda change: [new], since=lambda *_: [new, earlier, mild, unsure]
    )
    first, second = head(repo.commit()), head(repo.commit({"a.py": ""}))
    # The tip is judged with either commit as the baseline, whichever id sorts first.
    for taken, tip in ((first, second), (second, first)):
        repo.git("switch", "-q", "--detach", tip)
        verdict = whole(repo, Baseline(taken))
        assert subjects(verdict) == {"regressions": "new earlier"}
        assert [each.is_inherited for each in verdict.regressions] == [False, True]
    assert subjects(verdict_on(repo, baseline=Baseline(second))) == {"regressions": "new"}
    at_the_baseline = whole(repo, Baseline(first), parents=["HEAD", second])
    assert subjects(at_the_baseline) == {"regressions": "new"}


@pytest.mark.parametrize("error", [GitError, MissingBlobError])
def test_edits_are_judged_though_a_partial_clone_lacks_the_baselines_files(repo, gates, error):
    def since(tree, snapshot):
        raise error.__new__(error)

    gates["script"] = ChangeGate(lambda change: [OLD], since=since)
    taken = head(repo.commit())
    assert subjects(whole(repo.commit({"a.py": ""}), Baseline(taken))) == {"regressions": "old"}
