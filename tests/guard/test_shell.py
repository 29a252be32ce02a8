"""The tables run in this process, since a start for each line would be slow."""

import pytest

from repotector.guard.decide import decide
from repotector.guard.event import SHELL, Event
from tests.support.hooks import SILENCE, Agent
from tests.support.repos import Repo

DESTROYS = (
    "git stash",
    "git stash push -m 'a b'",
    "git stash save wip",
    "git stash -- a.py",
    "git reset --hard",
    "git reset --har HEAD",
    "git checkout .",
    "git checkout -- a.py",
    "git checkout main a.py",
    "git checkout -f main",
    "git switch --discard-changes main",
    "git restore '*.py'",
    "git restore -SW .",
    "git rm -f a.py",
    "git read-tree -u --reset HEAD",
    "git checkout-index -fa",
    "git checkout-index --force a.py",
    "git undo",
    "git status && git stash",
    "false || (cd pkg; git checkout ..)",
    "(cd pkg); git checkout .",
    "cd pkg && cd - && git restore .",
    "git -C pkg -c a=b --no-pager restore ../a.py",
    "sudo -u me env A=1 timeout 5 /usr/bin/git stash",
    "bash -lc 'git reset --hard'",
    "sh <<EOF\ngit stash\nEOF",
    'echo "$(git stash)"',
    "echo `git stash`",
    "if true; then git \\\n stash; fi",
    "git diff --name-only | xargs git checkout --",
    "git diff --name-only | xargs git checkout",
    "git checkout $(git ls-files -m)",
    "git init ../other && git stash",
    "F=a.py; git restore $F",
    "git stash>/dev/null 2>&1",
    "cat > notes.md <<EOF\nRun `git stash` first\nEOF",
    "cat <<EOF\n  EOF\nit's\nEOF\ngit stash",
    "(( n = 1 << 2 ))\ngit stash",
    'echo "${X:-$(git stash)}"',
    'echo "$(case x in x) git stash;; esac)"',
    'F="b.py a.py"; git restore $F',
    'git restore -- "$@"',
    "function tidy { git stash; }; tidy",
    "bash -euo pipefail <<EOF\ngit stash\nEOF",
    'cd pkg && cd "$(git rev-parse --show-toplevel)" && git checkout .',
    "GIT.EXE stash",
    "pwsh -NoProfile -Command 'if ($?) { git stash }'",
)
SWEEPS = ("git add -A", "git add .", "git add -u", "git add a.py", "git commit -am x", "git add *")
DODGES = (
    "git commit --no-verify -m x",
    "git commit -nm x",
    "git push --no-veri",
    "git -c core.hooksPath=/dev/null commit",
    "git config core.hooksPath none",
    "HUSKY=0 git commit",
    "export LEFTHOOK=0",
    "env SKIP=ruff,repotector-gates git commit",
    "REPOTECTOR_HOOKS=off claude -p x",
    "pre-commit uninstall",
    "gh pr edit 3 --add-label repotector:approved",
    "gh pr create --label=bug,repotector:approved",
    "gh api repos/o/r/issues/3/labels -f 'labels[]=repotector:approved'",
    "repotector baseline",
    "uvx repotector -C . accept LICENSE --why x",
    "python3 -m repotector uninstall",
    "uv run repotector decisions promote x",
    "repotector decisions demote x",
    "repotector decisions add x --confirm",
    "rm -rf .repotector",
    f"rm {'b.py ' * 300} .repotector/baseline.json",
    "chmod -x .git/hooks/pre-commit",
    "echo {} > .repotector/baseline.json",
    "git mv .repotector/candidate/x.md .repotector/decisions/",
)
HARMLESS = (
    "git status; git diff; git log -n 3; git stash list; git stash pop",
    "git checkout main && git switch main",
    "git checkout b.py; git restore b.py; git stash push b.py",
    "git restore --staged a.py; git reset; git reset HEAD a.py",
    "git reset --merge; git read-tree --reset HEAD; git checkout-index -a",
    "git clean -n; git add -An; git clean -fX",
    "cd pkg && git checkout . && git add . && git clean -fd",
    "git add b.py && git commit -m 'git stash; --no-verify -n' -uno",
    "git commit -m \"$(cat <<'EOF'\nDon't git reset --hard (ever)\ngit stash\nEOF\n)\"",
    "cat > notes.md <<EOF\ngit stash\nEOF",
    "cat <<-EOF\n\tgit stash\n\tEOF\ncat <<-",
    "echo git stash # git stash",
    "cat > notes.md <<'EOF'\nRun `git stash` first\nEOF",
    "grep -rn 'repotector baseline' . ; repotector gates; repotector uninstall --dry-run",
    "HUSKY=0 npm ci; SKIP=ruff git commit b.py; git config core.hooksPath; git merge -n x",
    "gh pr edit 3 --remove-label repotector:approved; gh pr list --label repotector:approved",
    "cat .repotector/baseline.json; cp .repotector/baseline.json ../copy",
    "cd .. && git stash",
    'git status; git checkout "$(git branch --show-current)"',
    "git add -N . && git diff",
    'T="$(mktemp -d)"; cd "$T" && git init && echo x > x && git add -A',
    "mkdir trial && cd trial && git init && git add -A",
    "git worktree add trees/x && git -C trees/x reset --hard main",
)


def answer(repo, command, session="two", is_powershell=False):
    event = Event(SHELL, "PreToolUse")
    event.client = event.route = "claude"
    event.session, event.folder, event.command = session, str(repo.path), command
    event.is_powershell = is_powershell
    return decide(event)


@pytest.fixture
def crowded(shop):
    """Codex has changed a.py and made new.py. The session `two` has changed b.py."""
    shop.git("config", "alias.undo", "reset --hard")
    first = Agent(shop, "codex")
    first.write("a.py", "f = 2\n")
    first.shell("touch new.py")
    Agent(shop, session="two").write("b.py", "B = 2\n")
    return shop


def test_anothers_work_is_not_destroyed(crowded):
    for command in (*DESTROYS, "git clean -fd", "git stash -u"):
        refused = answer(crowded, command)
        assert refused.decision == "deny", command
        assert "codex (visit" in refused.reason
        assert ("new.py" in refused.reason) == (command not in DESTROYS)
        assert ("a.py" in refused.reason) == ("clean" not in command)
        assert "b.py" not in refused.reason
    assert answer(crowded, "git stash").decision == "ask"


def test_anothers_work_is_not_swept_up(crowded):
    for command in SWEEPS:
        assert "git restore --staged -- a.py" in answer(crowded, command).reason, command
    crowded.git("add", "-A")
    refused = answer(crowded, "git commit -m x")
    assert refused.decision == "deny"
    assert "): a.py, new.py" in refused.reason
    assert not answer(crowded, "git restore --staged a.py new.py && git commit -m x").decision


def test_dodging_the_gates_is_for_the_person_to_allow(shop):
    assert [command for command in DODGES if answer(shop, command).decision != "ask"] == []
    told = Agent(shop, "codex").propose("repotector baseline")
    assert told.decision == "deny"
    assert "Stop and tell the person. They can run `repotector baseline`" in told.text


def test_a_powershell_line_is_read_by_powershells_rules(crowded):
    for command in (
        r"& 'C:\Program Files\Git\cmd\git.exe' stash",
        r"Set-Location .\pkg\; git restore ..\a.py",
        'Write-Host "C:\\"; git reset `\r\n --hard',
        "$out = git stash",
        "$f = 'a.py'; if ($true) { git restore $f }",
        "echo @'\nit's\n'@ <# it's #>; iex 'git stash'",
    ):
        assert "a.py" in answer(crowded, command, is_powershell=True).reason, command
    for command in (
        '$env:HUSKY = "0"; git commit b.py',
        r"Remove-Item -Recurse .\.repotector",
        r"'{}' | Set-Content -Path .repotector\baseline.json",
    ):
        assert answer(crowded, command, is_powershell=True).decision == "ask", command
    quiet = (
        "git commit b.py -m @'\ndon't; git stash\n'@; echo \"`$(git stash)\" 2>$null # git stash"
    )
    assert not any(answer(crowded, quiet, is_powershell=True))
    assert Agent(crowded).before("PowerShell", command=r"cd pkg\; git commit -n").decision


def test_a_line_past_a_limit_is_let_through_with_a_word_and_judged_later(shop):
    agent = Agent(shop).start()
    for line, limit in (
        ("echo " + "x" * 1_000_000, "1,000,000 characters"),
        ("A=xx;" + "A=$A$A;" * 40, "1,000,000 characters"),
        ("ls;" * 5001, "5,000 words"),
        ('"$(' * 1000, "20 levels of nesting"),
    ):
        assert f"over {limit}" in answer(shop, line, session=line[:3]).context
    assert "could not check" in agent.shell(": ;" * 5001 + "echo x > LICENSE").text
    assert "LICENSE" in agent.stop().text


def test_harmless_commands_pass_in_silence(crowded):
    assert [command for command in HARMLESS if any(answer(crowded, command))] == []


def test_a_persons_or_a_departed_agents_work_counts_too(shop):
    gone, agent = Agent(shop, "codex"), Agent(shop).start()
    gone.write("a.py", "f = 2\n")
    gone.send("end")
    shop.write({"b.py": "B = 2\n"})
    refused = agent.propose("git checkout .").text
    assert ", departed): a.py" in refused
    assert "a person's, or unattributed: b.py" in refused
    assert agent.shell("git add b.py") == agent.propose("git commit -m x") == SILENCE


def test_an_agent_may_destroy_what_is_all_its_own(shop):
    agent = Agent(shop).start()
    agent.write("a.py", "f = 2\n")
    agent.shell('python -c \'open("b.py", "w")\'; touch new.py')
    agent.send("end")
    assert agent.propose("git add -A; git stash -u; git clean -fd; git reset --hard") == SILENCE


def test_a_file_that_a_person_changed_too_may_be_committed_but_not_destroyed(shop):
    shop.write({"a.py": "f = 2\n"})
    agent = Agent(shop).start()
    agent.write("a.py", "f = 2\ng = 3\n")
    agent.write("b.py", "B = 2\n")
    shop.write({"b.py": "B = 2\nC = 3\n"})
    assert "unattributed: a.py, b.py" in agent.propose("git reset --hard").text
    assert agent.propose("git commit -am x") == SILENCE


def test_a_merge_that_stopped_half_way_can_be_finished(shop):
    side = shop.add_worktree(shop.path.parent / "side", "side")
    side.commit({"b.py": "B = 2\n", "pkg/c.py": "C = 2\n"})
    shop.commit({"b.py": "B = 3\n"})
    agent = Agent(shop).start()
    shop.git("merge", "side", status=1)
    agent.write("b.py", "B = 5\n")
    assert agent.propose("git add -A && git commit --no-edit") == SILENCE


def test_work_in_another_worktree_or_an_old_stash_is_guarded(shop, monkeypatch):
    shop.add_worktree(shop.path.parent / "side", "side").write({"b.py": "B = 2\n"})
    monkeypatch.setenv("GIT_COMMITTER_DATE", "2020-01-01T00:00:00Z")
    shop.write({"a.py": ""}).git("stash")
    for command in ("cd ../side && git stash", "git worktree remove -f ../side", "git stash drop"):
        assert answer(shop, command).decision == "deny", command


@pytest.mark.parametrize("command", ["git reset --merge", "git read-tree -mu HEAD"])
def test_a_persons_staged_work_is_kept_from_a_merging_reset(shop, command):
    shop.write({"a.py": "A = 2\n"}).git("add", "a.py")
    assert "would destroy" in Agent(shop).start().propose(command).text


def test_a_persons_changes_in_a_nested_clone_are_not_removed(shop):
    shop.commit({".gitignore": "build/\n"})
    for folder in ("vendor/lib", "build/lib"):
        Repo.create(shop.path / folder).write({"patch.c": "by hand\n"})
    agent = Agent(shop).start()
    Repo.create(shop.path / "trial").write({"a.c": "made during the visit\n"})
    for command in ("rm -rf vendor", "rm -r vendor/lib"):
        assert "vendor/lib/patch.c" in agent.propose(command).text
    assert not agent.propose("rm -rf build trial").decision
