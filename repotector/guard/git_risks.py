"""Refuses a git command that would destroy or commit somebody else's uncommitted work.

A person's edit leaves no trace except in its file, so only git can find it. To save time, git is
not run for a command that affects no file, or that names only the visit's own files.
"""

import os
import re
from collections.abc import Callable, Iterator, Mapping

from repotector.base.text import show_path
from repotector.guard.agent import Agent
from repotector.guard.event import Notice
from repotector.guard.hook_call import HookCall
from repotector.guard.owners import Owner, foreign_work, is_own_work, refusal
from repotector.shell import git_history, git_targets
from repotector.shell.git_line import GitLine
from repotector.shell.git_targets import EVERYTHING, STAGED, Targets
from repotector.shell.words import UNKNOWN

# A computed word after `checkout` is taken for a branch, unless the line has one of these.
_LISTS_FILES = ("--name-only", "ls-files", "--porcelain", "status -s", "find ", "grep -l", "rg -l")
# With `reftable`, the two last heads are no files.
_UNDER_WAY = (
    "rebase-merge rebase-apply sequencer MERGE_HEAD reftable CHERRY_PICK_HEAD REVERT_HEAD".split()
)
_STAGED_BY_NAME = "hook staged"
"""The topic of the flags for files that the visit staged by name, or with a person's consent."""


class GitChecks:
    """Checks the git commands of one line in turn, allowing for what the earlier ones do."""

    def __init__(self, call: HookCall) -> None:
        self._call, self._agents = call, call.agents
        self._removed: list[Agent] = []
        self._unstaged_in: set[Agent] = set()
        self._moved_in: set[Agent] = set()
        """The worktrees whose HEAD will no longer be the commit that it is now."""
        self._stashes = 0
        self._begun: set[str] = set()
        """The subcommands that the line has run so far."""

    def check(self, lines: list[GitLine], is_risky: Callable[[GitLine], bool]) -> list[Agent]:
        """Check the risky commands, and give the worktrees that they remove."""
        makes_checkout = False
        for git in lines:
            makes_checkout |= git.command in ("init", "clone", "worktree")
            # A checkout that this very line makes holds nobody's work, whatever lies around it.
            is_fresh = makes_checkout and not os.path.isdir(git.folder)
            if git.has("--abort", "--skip") and not self._is_under_way(git):
                continue
            self._begun.add(git.command)
            if is_fresh or not is_risky(git) or _changes_nothing(git):
                continue
            for each in self._in_each_worktree(git):
                if agent := self._agents.at(each.folder):
                    self._call.run(self._of_files, agent, each)
                if agent := self._agents.at(each.head_folder):
                    self._call.run(self._of_history, agent, each)
        return self._removed

    def _is_under_way(self, git: GitLine) -> bool:
        """Whether there may be something to abort. If not, git only says so."""
        agent = None if git.computed_folder else self._agents.at(git.head_folder)
        if not agent or self._begun & {git.command, "pull"}:
            return True
        git_dir = agent.workspace.location.git_dir
        return any(os.path.exists(os.path.join(git_dir, each)) for each in _UNDER_WAY)

    def _in_each_worktree(self, git: GitLine) -> list[GitLine]:
        """The command in each folder where it is likely to run. Empty if nothing hints at one."""
        home, line = self._call.home, self._call.event.command
        if not git.computed_folder:
            return [git]
        if home and "worktree list" in line:
            from repotector.guard.file_risks import worktree_roots

            return [git.moved_to(root) for root in worktree_roots(home)]
        if os.path.isdir(around := os.path.dirname(git.computed_folder)):
            return [git.moved_to(os.path.normpath(around))]
        return [git] if "rev-parse" in line or _unset_folder(line) else []

    def _of_files(self, agent: Agent, git: GitLine) -> Iterator[Notice]:
        """Refuse the git command if it puts others' uncommitted files at risk."""
        if git.command in ("add", "stage", "commit"):
            yield from _sweeping(agent, git, agent not in self._unstaged_in)
        elif git.command != "worktree":
            targets = git_targets.destroyed(git, lambda word: _is_commit(agent, word))
            yield from _destroying(agent, git, _at_stake(agent, git, targets, shared_too=True))
        if git.command == "clean" and git.has("-x", "-X"):
            yield from _cleaning_ignored(agent, git)
        if git.command in ("reset", "restore", "rm", "stash"):
            self._unstaged_in.add(agent)
        if git.command in ("worktree", "clean"):
            yield from self._removing_worktrees(agent, git)

    def _of_history(self, agent: Agent, git: GitLine) -> Iterator[Notice]:
        """Refuse the git command if it takes others' stash, commits or branch from them."""
        if git.command == "stash":
            yield from self._stashing(agent, git)
            return
        switch = git_history.switched_to(git, lambda word: _is_revision(agent, git, word))
        if switch or git_history.rewritten(git, ""):
            from repotector.guard import history_risks

            if switch:
                yield from history_risks.of_switch(agent, switch[0], is_new=switch[1])
            if agent not in self._moved_in:
                yield from history_risks.of_rewrite(agent, git)
        if switch or git.command in ("commit", "merge", "cherry-pick", "revert"):
            self._moved_in.add(agent)

    def _stashing(self, agent: Agent, git: GitLine) -> Iterator[Notice]:
        action = "".join(git.operands[:1])
        if action in ("pop", "apply", "drop", "clear", "branch"):
            from repotector.guard.history_risks import of_stash

            yield from of_stash(agent, git, self._stashes)
            self._stashes = max(0, self._stashes - (action != "apply"))
        elif (targets := git_targets.destroyed(git, bool)).pathspecs and agent.event.command.count(
            "stash"
        ) > 1:
            # With nothing to save it makes no stash, and a `pop` then takes somebody else's.
            changed = agent.workspace.snapshot.changes
            self._stashes += bool(changed and changed.keys() & _listed(agent, git, targets))

    def _removing_worktrees(self, agent: Agent, git: GitLine) -> Iterator[Notice]:
        from repotector.guard.file_risks import occupied

        for there in filter(None, map(self._agents.at, _removed_worktrees(agent, git))):
            self._removed.append(there)
            is_forced = git.has("-f", "--force") and git.operands[:1] != ["move"]
            foreign = foreign_work(there, shared_too=True) if is_forced else {}
            yield from _destroying(there, git, foreign)
            if not foreign:
                yield from occupied(there, f"`git {git.command}`")


def _unset_folder(line: str) -> str:
    """A variable that nothing is known to set, as in `cd "$DIR"`, which would stay in place."""
    for name in re.findall(r'(?:\bcd|\bpushd| -C) "\$\{?([A-Za-z_]\w*)\}?"(?![/\w])', line)[:5]:
        is_set = re.search(rf"(?<![\w${{]){name}\b|\bsource |(?:^|[;&\n] ?)\. ", line)
        if not (is_set or name in os.environ):
            return str(name)
    return ""


def _advice(agent: Agent, git: GitLine, usual: str) -> str:
    if name := git.computed_folder and _unset_folder(agent.event.command):
        return f'If ${name} is not set, git runs right here. Write "${{{name}:?}}" or the folder.'
    return usual


def _changes_nothing(git: GitLine) -> bool:
    is_dry = git.has("--dry-run") or (git.command != "commit" and git.has("-n"))
    return is_dry or git.has("--help", "-h", "-N", "--intent-to-add")


def _cleaning_ignored(agent: Agent, git: GitLine) -> Iterator[Notice]:
    from repotector.git.paths import ignored_matches
    from repotector.guard.env_files import of_removal

    ignored = ignored_matches(agent.workspace.repo, git.folder, git_targets.cleaned(git))
    yield from of_removal(agent, "`git clean`", ignored)


def _removed_worktrees(agent: Agent, git: GitLine) -> list[str]:
    """The roots of the linked worktrees that `worktree remove` or `clean -ff` takes away."""
    from repotector.guard.file_risks import worktree_roots

    action, word, *_ = *git.operands, "", ""
    forces = sum(each.count("f") for each in git.rest if each.startswith("-"))
    if action not in ("remove", "move") if git.command == "worktree" else forces < 2:
        return []
    roots = [root for root in worktree_roots(agent) if os.path.isfile(os.path.join(root, ".git"))]
    if git.command == "clean":
        from repotector.git.paths import ignored

        folders = tuple(os.path.realpath(git.file(each)) + os.sep for each in git.pathspecs or ".")
        inside = (root for root in roots if (root + os.sep).startswith(folders))
        nested = {
            agent.workspace.path_of(root): root for root in inside if root != agent.workspace.root
        }
        spared = () if git.has("-x", "-X") else ignored(agent.workspace.repo, list(nested))
        return [root for path, root in nested.items() if path not in spared]
    if UNKNOWN in word:
        return roots if "worktree list" in agent.event.command else []
    # Git also takes the last parts of a worktree's path for its name.
    by_name = [root for root in roots if root.endswith(os.sep + os.path.normpath(word))]
    return by_name if len(by_name) == 1 else list({*roots} & {os.path.realpath(git.file(word))})


def _is_revision(agent: Agent, git: GitLine, word: str) -> bool:
    """Whether `checkout` takes this word for a commit, or for the name of a remote's branch."""
    if _is_commit(agent, word):
        return True
    return not os.path.lexists(git.file(word)) and _is_commit(agent, f"origin/{word}")


def _is_commit(agent: Agent, word: str) -> bool:
    if UNKNOWN in word:
        return not any(sign in agent.event.command for sign in _LISTS_FILES)
    branch = os.path.join(agent.workspace.location.common_dir, "refs", "heads", word)
    is_plain_branch = ".." not in word and not os.path.isabs(word) and os.path.isfile(branch)
    return word == "-" or is_plain_branch or bool(agent.workspace.repo.find_commit(word))


def _at_stake(agent: Agent, git: GitLine, targets: Targets, shared_too: bool) -> dict[str, Owner]:
    """The owner of each file that the command affects and that holds somebody else's work."""
    # A look at the index or at the new files is quicker than one at the whole worktree.
    is_narrow = targets.only_staged or not targets.tracked
    files = _listed(agent, git, targets) if is_narrow else _named(agent, git, targets)
    if is_own_work(agent, files, shared_too=shared_too):
        return {}
    foreign = foreign_work(agent, shared_too=shared_too)
    if foreign and not is_narrow:
        files = _listed(agent, git, targets)
    is_named = "" not in _named(agent, git, targets) and targets.pathspecs != EVERYTHING
    return {
        path: owner
        for path, owner in foreign.items()
        if path in files and not (is_named and owner.may_be_output)
    }


def _named(agent: Agent, git: GitLine, targets: Targets) -> set[str]:
    """The command's pathspecs, taken as plain paths.

    A glob or a folder then matches none of the visit's own files, so the caller goes on to ask git.
    """
    return {agent.workspace.path_of(os.path.realpath(git.file(spec))) for spec in targets.pathspecs}


def _listed(agent: Agent, git: GitLine, targets: Targets) -> set[str]:
    from repotector.git.paths import staged_paths, tracked_matches, untracked_matches

    repo, specs = agent.workspace.repo, targets.pathspecs
    if targets == STAGED:
        return staged_paths(repo)
    if any(UNKNOWN in spec for spec in specs):
        specs = EVERYTHING
    specs = [_real(git.file(spec)) if spec.startswith("/") else spec for spec in specs]
    files = tracked_matches(repo, git.folder, specs) if targets.tracked else set()
    if targets.untracked:
        files |= untracked_matches(repo, git.folder, specs, in_new_folders=targets.in_new_folders)
    return files & staged_paths(repo) if targets.only_staged else files


def _real(file: str) -> str:
    folder, name = os.path.split(file)
    return os.path.join(os.path.realpath(folder), name)


def _destroying(agent: Agent, git: GitLine, foreign: Mapping[str, Owner]) -> Iterator[Notice]:
    if foreign:
        verb = "take away" if git.command == "stash" else "destroy"
        advice = "Name only your own files, or use a worktree of your own."
        yield refusal(
            agent, f"`git {git.command}` would {verb}", foreign, _advice(agent, git, advice)
        )


def _sweeping(agent: Agent, git: GitLine, is_index_known: bool) -> Iterator[Notice]:
    targets = git_targets.swept(git)
    foreign = _at_stake(agent, git, targets, shared_too=False)
    if git.command == "commit" and not git.pathspecs and is_index_known:
        foreign |= _at_stake(agent, git, STAGED, shared_too=False)
    # The person may well ask for their own file, or a departed agent's, to be committed.
    for path in _named(agent, git, targets).intersection(foreign):
        if not foreign[path].is_inside:
            agent.set_flag(_STAGED_BY_NAME, path)
    allowed = agent.flags(_STAGED_BY_NAME)
    foreign = {path: owner for path, owner in foreign.items() if path not in allowed}
    if foreign:
        import shlex

        names = show_path(shlex.join(sorted(foreign)[:5]))
        advice = (
            "Stage your own files by name. "
            f"If theirs are staged, unstage them with `git restore --staged -- {names}`."
        )
        yield refusal(
            agent, f"`git {git.command}` would sweep up", foreign, _advice(agent, git, advice)
        )
