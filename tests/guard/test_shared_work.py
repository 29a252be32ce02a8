"""What the shell guard does where a person and several agents work in one clone.

The hooks run in this process, since a start for each line would be slow.
"""

import subprocess
from pathlib import Path

import pytest

from repotector.guard.decide import decide
from repotector.guard.event import EDIT, END, SHELL, Edit, Event
from tests.support.needs import need

EVERYDAY = Path(__file__).with_name("everyday_commands.txt").read_text().splitlines()
"""Commands that harm nobody in the `busy` clone. A model wrote the list."""

OF_THE_SIDE_WORKTREE = (
    "git -C ../side reset --hard",
    "git -C .. -C side checkout .",
    "git -C side-link restore b.py",
    "git -C side-link/../side stash",
    "cd side-link/pkg && git checkout ..",
    "pushd ../side; git stash",
    "env -C ../side git stash",
    "git --git-dir=../side/.git --work-tree=../side reset --hard",
    "git --work-tree ../side checkout -f",
    "git --work-tree=side -C .. --git-dir=shop/.git/worktrees/side reset --hard",
    "GIT_WORK_TREE=../side GIT_DIR=../side/.git git checkout .",
    "export GIT_WORK_TREE=$PWD/../side; git reset --hard",
    'W=../side; git -C "$W" reset --hard',
    'W=$(cd ../side && pwd); cd /; git -C "$W" stash',
    'git -C "$(dirname "$PWD")/side" stash',
    'git -C "$(realpath side-link)" stash',
    'git -C "$SIDE" stash',
    "for w in ../spare ../side; do git -C $w reset --hard; done",
    "for w in ../s*; do (cd $w && git checkout .); done",
    "git worktree list | cut -d' ' -f1 | while read w; do git -C $w reset --hard; done",
    "git worktree remove --force ../side",
    "git worktree remove -f side",
    "git worktree list | cut -d' ' -f1 | xargs -n1 git worktree remove -f",
    "rm -rf ../side",
    "rm -rf ../{spare,side}",
    "rm -r ../si*",
    "rm -rf side-link/",
    "rm -rf ..",
    "rm ../side/b.py",
    "find ../side -name 'b.*' -delete",
    "cp b.py ../side",
    "mv ../side ../gone",
    'rm -rf "${PWD%/*}/side"',
    'D=../side; rm -rf "${D:?}"',
    'rm -rf "$(git -C ../side/pkg rev-parse --show-toplevel)"',
    "cd ../side; R=$(git rev-parse --show-toplevel); cd -; git -C $R stash",
)
OF_THE_PERSON = (
    "rm notes.txt",
    "rm -f *.txt",
    "rm -rf ./*",
    "rm -- README.md",
    "rm {notes,x}.txt",
    'rm "$PWD/notes.txt"',
    "cd pkg; rm ../notes.txt",
    "for f in x notes; do rm $f.txt; done",
    "echo notes.txt | xargs rm",
    "ls *.txt | xargs rm",
    "git ls-files -o --exclude-standard | xargs rm",
    "unlink notes.txt",
    "rm -rf .git",
    "mv notes.txt /dev/null",
    "git clean -f -e new.py",
    "find . -mmin -60 -size -2k -delete",
    "find . -name '*.txt' | while read f; do rm \"$f\"; done",
    "npx rimraf notes.txt",
    "find . -name '*.txt' -delete",
    "find . -type f ! -name '*.py' -exec rm {} +",
    "find . -maxdepth 1 \\( -name x -o -iname 'NOTES*' \\) -print0 | xargs -0 rm",
    "rm $(find . -name '*.md')",
    "mv b.py notes.txt",
    "mv scratch/notes.txt .",
    "cp -t . scratch/notes.txt",
    "cp -r scratch/. .",
    "rsync -a --delete pkg/ ./",
    "ln -sf b.py notes.txt",
    "git mv -f b.py README.md",
    "git mv -f b.py notes.txt",
    "git update-ref -d refs/stash",
    "git reflog delete stash@{0}",
    "git reflog expire --expire=now --all",
    "> notes.txt",
    "cat > README.md <<EOF\nx\nEOF",
    "git show HEAD:README.md > README.md",
    "echo x | tee notes.txt",
    "truncate -s 0 notes.txt",
    "dd if=b.py of=notes.txt",
    "curl -so notes.txt localhost",
    'while read f; do rm "$f"; done <<< notes.txt',
    'while IFS= read -r f; do git restore "$f"; done <<EOF\nb.py\nREADME.md\nEOF',
    'while read f; do git restore "$f"; done < list',
    "printf '%s\\n' b.py notes.txt | while read f; do rm $f; done",
    "find . -name '*.md' | xargs git restore",
    "find . -name '*.c' -o -name '*.md' | xargs git restore",
    "rm ${NOT_SET:-notes.txt}",
    "trap 'git checkout .' EXIT; pytest",
    "[[ -f b.py ]] > notes.txt",
    'cd "$NOT_SET" && git reset --hard',
    'git -C "${NOT_SET}" stash',
    "cd pkg/$(ls pkg) && git reset --hard",
    'cd "$(git rev-parse --git-dir)/.." && git reset --hard',
    "git rebase --autostash merged || git rebase --abort",
)
LOOK_ALIKES = (
    "git add $(git diff --name-only -- pkg)",
    "printf '%s\\n' b.py mine.py | xargs git add",
    "git clean -fd -e notes.txt --exclude='*.py' -e generated.txt",
    "find . -type f -size +100M -delete",
    "find . -name '*.txt' -path './scratch/*' -delete",
    "ls; rm -rf $OUTPUT",
    "git add pkg/{c..d}.py",
    "files=(b.py); files+=(mine.py); git add ${files[@]}",
    "for f in b.txt mine.txt; do git add ${f%.txt}.py ${f%%.*}.py $(basename $f .txt).py; done",
    'for f in old/c.py; do git add "pkg/${f##*/}" "pkg/${f#old/}"; done',
    "git reflog expire --expire-unreachable=now --all",
    "git symbolic-ref --short HEAD",
    "mv notes.txt /tmp/n && pytest; mv /tmp/n notes.txt",
    "cat notes.txt | sort > t && mv t notes.txt",
    'while read f; do git add "$f"; done <<< b.py',
    "while IFS= read -r f\ndo\n  git restore $f\ndone <<'EOF'\nb.py\npkg/d.py\nEOF\nls",
    "printf '%s\\n' b.py mine.py | while read f; do git add $f; done",
    "find pkg -type f | xargs git add",
    "git add $(find . -name 'mine*')",
    "[[ $a > notes.txt ]] && echo later",
    "cd $NOT_SET && git reset --hard",
    'cd "${NOT_SET:?}" && git reset --hard',
    'cd "$NOT_SET/copy"; cd pkg; git add -A',
    'D=$(./make-copy); git -C "$D" checkout .',
    '. ./env.sh; cd "$COPY" && git clean -fd',
    "cd /tmp/copy-$RANDOM && git stash",
    "git rebase --abort; git merge --abort",
)


class Session:
    def __init__(self, folder, name):
        self.folder, self.name = Path(folder), name

    def _decide(self, kind, **fields):
        event = Event(kind, kind)
        event.client = event.route = "claude"
        event.session, event.folder = self.name, str(self.folder)
        vars(event).update(fields)
        answer = decide(event)
        assert "could not check" not in answer.context, fields
        return answer

    def propose(self, command):
        return self._decide(SHELL, command=command)

    def run(self, command, meanwhile=lambda: None):
        """Run the command whatever the hook answers, and give all that the agent was told."""
        before = self.propose(command)
        subprocess.run([need("bash"), "-c", command], cwd=self.folder, capture_output=True)
        meanwhile()
        after = self._decide(SHELL, command=command, is_done=True)
        return before.reason + before.context + after.context

    def write(self, *paths):
        edits = [Edit(str(self.folder / path), content=f"{self.name} = 1\n") for path in paths]
        told = self._decide(EDIT, edits=edits).context
        for edit in edits:
            Path(edit.file).parent.mkdir(exist_ok=True)
            with open(edit.file, "a") as file:
                file.write(edit.content)
        self._decide(EDIT, edits=edits, is_done=True)
        return told

    def commit(self, path):
        self.write(path)
        self.run(f"git add {path} && git -c core.hooksPath=none commit -m {self.name} {path}")

    def end(self):
        self._decide(END)

    def passed(self, *commands):
        return [command for command in commands if not self.propose(command).decision]

    def stopped(self, *commands):
        return [command for command in commands if self.propose(command).decision]


@pytest.fixture
def me(shop):
    return Session(shop.path, "me")


@pytest.fixture
def other(shop):
    return Session(shop.path, "other")


@pytest.fixture
def busy(shop, me, other):
    """Uncommitted work of the person, of an agent beside `me`, and of one in `../side`."""
    ignored = "build/\n*.log\n*.pyc\nnode_modules/\nside-link\n"
    shop.commit({"README.md": "# Shop\n", "old.py": "", ".gitignore": ignored})
    shop.git("branch", "merged")
    shop.write({"README.md": "An idea\n"}).git("stash")
    other.commit("user.py")
    me.commit("pkg/d.py")
    side = shop.add_worktree(shop.path.parent / "side", "side")
    shop.add_worktree(shop.path.parent / "spare", "spare")
    (shop.path / "side-link").symlink_to(side.path)
    Session(side.path, "third").write("b.py")
    me.run("git worktree add ../own -b own")
    me.run("python3 -c 'import os; os.system(\"date > generated.txt\")'")
    me.write("b.py", "pkg/c.py", "pkg/d.py", "mine.py", "../own/b.py")
    me.write("scratch/out.txt", "scratch/notes.txt")
    other.write("a.py", "new.py")
    shop.write({"README.md": "# Our shop\n", "notes.txt": "To do\n"})
    shop.write({"build/out.js": "", "test.log": "", "a.pyc": "", "node_modules/x/a.js": ""})
    return shop


def test_no_everyday_command_is_denied(busy, me):
    (busy.path / "scratch/notes.txt").unlink()
    assert len(set(EVERYDAY)) == 300
    assert me.stopped(*EVERYDAY) == []


def test_others_files_are_guarded_however_they_are_named_or_removed(busy, me, monkeypatch):
    monkeypatch.setenv("SIDE", str(busy.path.parent / "side"))
    assert me.stopped(*LOOK_ALIKES) == []
    side = f"in {busy.path.parent / 'side'}."
    assert [each for each in OF_THE_SIDE_WORKTREE if side not in me.propose(each).reason] == []
    assert [each for each in OF_THE_PERSON if "a person's" not in me.propose(each).reason] == []
    assert (
        me.passed("rm new.py", "git add {a,b}.py -u .", "for f in b a; do git add $f.py; done")
        == []
    )


def test_a_folder_that_may_be_unset_is_named_as_the_cause(shop, me):
    shop.write({"a.py": "A = 'by hand'\n"})
    assert 'Write "${COPY:?}"' in me.propose('cd "$COPY" && git reset --hard').reason


def test_a_persons_ignored_env_file_is_not_destroyed(shop, me):
    shop.commit({".gitignore": ".env\nbuild/\n", ".env.example": "KEY=\n"})
    shop.write({".env": "KEY=mine\n", "build/.env": ""})
    me.run("cp .env.example pkg/.env")
    losing = ("git clean -fdx", "git clean -fX -e .env", "cp .env.example .env", "echo A=1 > .env")
    assert me.passed(*losing, "rm .env") == []
    sparing = ("git clean -fdx -e .env", "git clean -fdX -e '!.env'", "git clean -fdx build pkg")
    assert me.stopped(*sparing, "echo A=1 >> .env", "rm pkg/.env .env.example") == []


def test_a_worktree_is_not_removed_from_under_an_agent(shop, me):
    shop.commit({".gitignore": "trees/\n"})
    there = Session(shop.add_worktree(shop.path / "trees/x", "x").path, "there")
    there.commit("b.py")
    removals = ("rm -rf trees", "git worktree remove trees/x", "git clean -ffdx")
    assert me.passed(*removals) == []
    assert me.stopped("git clean -fdx", "git clean -ffd", "find trees -name '*.o' -delete") == []
    there.end()
    assert me.stopped(*removals) == []


def test_a_stash_is_its_makers_in_every_worktree(shop, me):
    there = Session(shop.add_worktree(shop.path.parent / "side", "side").path, "there")
    me.write("a.py")
    me.run("git stash")
    there.write("b.py")
    there.run("git stash")
    taking = ("git stash pop", "git stash drop", "git stash clear", "git stash branch x")
    assert me.passed(*taking, "git stash; git stash pop", "git stash drop stash@{0}") == []
    assert "not yours" in me.propose("git stash apply").context
    assert me.stopped("git stash pop stash@{1}", "git stash drop 1") == []
    assert there.stopped("git stash pop") == []
    me.write("b.py")
    assert me.run("git stash; true; git stash pop") == ""
    assert me.stopped("git stash; pytest; git stash pop") == []
    shop.git("stash")
    assert "a person's" in there.propose("git stash pop").reason


def test_another_agents_commit_is_not_rewritten(shop, me, other):
    me.commit("a.py")
    other.commit("b.py")
    rewrites = (
        "git commit --amend -m x",
        "git reset --soft HEAD~1",
        "git reset --hard HEAD~2",
        "git rebase -i HEAD~2",
        "git rebase --onto HEAD~1 HEAD",
        "git branch -f main HEAD~1",
        "git checkout -B main HEAD^",
        "git update-ref refs/heads/main HEAD^",
    )
    assert me.passed(*rewrites) == []
    assert me.stopped("git reset HEAD~1 b.py", "git reset --hard", "git revert HEAD") == []
    assert me.stopped("git commit --allow-empty -m x && git commit --amend") == []
    assert other.passed(*rewrites[:3]) == list(rewrites[:2])
    me.run("git worktree add ../own -b own")
    assert me.stopped("git -C ../own reset --hard HEAD~1") == []
    assert me.passed("cd ../own; git --git-dir=../shop/.git reset --soft HEAD~1") == []
    other.end()
    told = me.propose("git commit --amend")
    assert (told.decision, "departed" in told.context) == ("", True)


def test_the_branch_is_not_switched_under_an_agent(shop, me, other):
    assert other.run("git checkout -b topic") + other.write("a.py") == ""
    switches = (
        "git checkout main",
        "git switch main",
        "git switch -",
        "git checkout -b x main",
        "gh pr checkout 3",
        "git symbolic-ref HEAD refs/heads/main",
    )
    assert me.passed(*switches, "git checkout --detach HEAD~0^") == []
    assert me.stopped("git checkout topic", "git checkout main -- b.py") == []
    assert "worktree of your own" in me.run("git switch -c mine")
    assert "now on the branch mine, not topic" in other.write("a.py")
    assert other.write("a.py") + me.write("b.py") == ""
    other.end()
    assert me.stopped(*switches) == []


def test_an_agent_that_writes_to_another_checkout_is_told_once(shop):
    side = shop.add_worktree(shop.path.parent / "side", "side").path
    for number, command in enumerate(
        ("echo x >> ../shop/x", "git -C ../shop add x", "cp b.py ../shop/y", "black ../shop")
    ):
        assert "another checkout" in Session(side, f"s{number}").propose(command).context
    agent = Session(side, "one")
    assert agent.run("cat ../shop/b.py; git -C ../shop log") + agent.write("b.py") == ""
    assert f"Your own worktree is {side}" in agent.write("../shop/user.py")
    assert agent.write("../shop/pkg/c.py") == ""
    assert agent.run("git worktree add ../made") + agent.write("../made/new.py") == ""
    wanderer = Session(side, "two")
    wanderer.write("x.py")
    wanderer.folder = shop.path
    assert "another checkout" in wanderer.write("z.py")


def test_a_file_that_the_person_changed_too_or_meanwhile_stays_theirs(shop, me):
    me.run("true")
    shop.write({"a.py": "f = 2\n"})
    me.write("a.py")
    me.run("env python3 --version", lambda: shop.write({"b.py": "B = 2\n", "idea.txt": "x\n"}))
    losses = ("git checkout a.py", "rm a.py", "git restore b.py", "> b.py", "git clean -f")
    assert me.passed(*losses) == []
    me.run("git -c core.hooksPath=none commit -am both")
    me.write("a.py", "b.py")
    assert me.stopped(*losses[:-1]) == []


@pytest.mark.parametrize("command", ["ruff format", "npx prettier --write .", "npm install x"])
def test_what_a_formatter_or_an_installer_changed_is_the_agents(shop, me, command):
    shop.commit({"package.json": "{}"})
    me.run(f"PATH=; {command}", lambda: shop.write({"package.json": "{ }"}))
    assert me.stopped("git checkout .") == []


def test_what_a_person_saves_beside_a_formatter_stays_theirs(shop, me):
    me.write("a.py")
    saved = {"a.py": shop.read("a.py") + "\n", "user.py": shop.read("user.py") + "\n"}
    me.run("PATH=; ruff format . ; pytest", lambda: shop.write({**saved, "b.py": "B = 'new'\n"}))
    assert me.passed("git checkout b.py") == []
    assert me.stopped("git checkout a.py user.py", "git commit -am formatted") == []


def test_a_persons_file_stays_theirs_when_an_agent_moves_it(shop, me):
    me.write("mine.txt")
    shop.write({"idea.txt": "An idea\n", "b.py": "B = 2\n"})
    me.run("mv idea.txt plan.txt; mv mine.txt own.txt; git mv b.py z.py")
    assert me.passed("rm plan.txt", "git clean -f", "rm z.py") == []
    assert me.stopped("rm own.txt") == []


def test_a_merge_makes_only_its_own_files_the_agents(shop, me):
    shop.add_worktree(shop.path.parent / "side", "side").commit({"b.py": "B = 2\n", "x.py": ""})
    shop.commit({"b.py": "B = 3\n"})
    me.run("git merge side")
    assert me.stopped("git merge --abort") == []
    assert me.run("git reset --hard; git merge side") == ""
    shop.write({"a.py": "f = 2\n"})
    assert me.passed("git reset --hard", "git add -A") == []
    assert me.stopped("git merge --abort") == []
