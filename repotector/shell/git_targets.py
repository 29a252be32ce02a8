"""Which uncommitted files a git command acts on, as far as its words tell."""

import os
from collections.abc import Callable, Sequence
from itertools import pairwise

from repotector.base.hints import NamedTuple
from repotector.shell.git_line import GitLine

EVERYTHING = (":/",)

_FORCE = ("-f", "--force")
_DISCARDING = {"reset": ("--hard",), "checkout": _FORCE, "switch": (*_FORCE, "--discard-changes")}


class Targets(NamedTuple):
    """The files that a git command acts on."""

    pathspecs: Sequence[str] = ()
    tracked: bool = True
    untracked: bool = False
    in_new_folders: bool = True
    only_staged: bool = False


STAGED = Targets(EVERYTHING, only_staged=True)


def swept(git: GitLine) -> Targets:
    """What `add` or `commit` would take from the worktree."""
    adds = git.command != "commit"
    takes_all = git.has("-a", "--all") or (adds and git.has("-A", "-u", "--update"))
    takes_new = adds and not git.has("-u", "--update")
    return Targets(git.pathspecs or (EVERYTHING if takes_all else ()), untracked=takes_new)


def destroyed(git: GitLine, is_commit: Callable[[str], bool]) -> Targets:
    """The files whose uncommitted changes the command would discard.

    `is_commit` tells `checkout main` from `checkout file`.
    """
    command, specs = git.command, git.pathspecs
    if command == "stash":
        return _stashed(git)
    if command == "clean" and not git.has("-X"):
        is_deep = git.has("-d") or bool(specs)
        return Targets(cleaned(git), tracked=False, untracked=True, in_new_folders=is_deep)
    if command == "read-tree" and git.has("-u") and git.has("--reset"):
        return Targets(EVERYTHING)
    is_one_way = git.has("-u") and git.has("-m") and len(git.operands) == 1
    if (command == "read-tree" and is_one_way) or (command == "reset" and git.has("--merge")):
        # These keep what is not staged, or refuse to run.
        return STAGED
    if command in ("merge", "cherry-pick", "revert", "am") and git.has("--abort", "--skip"):
        return STAGED
    if git.has("--pathspec-from-file") or (command == "rebase" and git.has("--abort", "--skip")):
        return Targets(EVERYTHING)
    discards = git.has(*_DISCARDING.get(command, ()))
    overwritten = _overwritten(git, is_commit) or (EVERYTHING if discards else ())
    return Targets(overwritten, untracked=command == "mv")


def cleaned(git: GitLine) -> list[str]:
    """The pathspecs that `clean` looks under, less what `--exclude` spares."""
    patterns = [word for option, word in pairwise(git.rest) if option in ("-e", "--exclude")]
    patterns += (word.partition("=")[2] for word in git.rest if word.startswith("--exclude="))
    if git.has("-X"):
        # Here a pattern adds to what is ignored and goes, so only its negation spares a file.
        patterns = [each[1:] for each in patterns if each.startswith("!")]
    globs = (each.strip("/") if "/" in each[:-1] else f"**/{each.strip('/')}" for each in patterns)
    spared = (f":(top,exclude,glob){each}{below}" for each in globs for below in ("", "/**"))
    return [*(git.pathspecs or ["."]), *spared]


def _stashed(git: GitLine) -> Targets:
    action = git.operands[:1]
    if action not in ([], ["push"], ["save"]):
        return Targets()
    return Targets(
        (git.pathspecs[1:] if action == ["push"] else git.paths) or EVERYTHING,
        untracked=git.has("-u", "--include-untracked", "-a", "--all"),
        only_staged=git.has("--staged", "-S"),
    )


def _overwritten(git: GitLine, is_commit: Callable[[str], bool]) -> Sequence[str]:
    match git.command:
        case "checkout" if not git.has("-b", "-B", "--orphan"):
            if git.paths is not None:
                return git.paths
            names_commit = git.operands and is_commit(git.operands[0])
            return git.operands[1:] if names_commit else git.operands
        case "restore" if git.has("--worktree", "-W") or not git.has("--staged", "-S"):
            return git.pathspecs
        case "rm" if git.has(*_FORCE) and not git.has("--cached"):
            return git.pathspecs
        case "mv" if git.has(*_FORCE) and not os.path.isdir(git.file("".join(git.pathspecs[-1:]))):
            return git.pathspecs[-1:]
        case "checkout-index" if git.has(*_FORCE) and not git.has("--prefix", "--temp"):
            return EVERYTHING if git.has("-a", "--all", "--stdin") else git.pathspecs
    return ()
