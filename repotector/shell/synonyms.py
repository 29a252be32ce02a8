"""Commands that do what a better known git command does, so that one rule serves both."""

from repotector.shell.git_line import GitLine
from repotector.shell.programs import Run

_STASH = ("stash", "refs/stash")
_AT_ONCE = ("--expire=now", "--expire=all")


def better_known(run: Run, git: GitLine | None) -> list[str]:
    """The arguments of a git command with the same effect on others' work. Empty if none has."""
    if run.program == "gh" and run.operands[:2] == ["pr", "checkout"]:
        return ["switch", "pull-request"]
    if git is None:
        return []
    first, second, *_ = *git.operands, "", ""
    match git.command, first:
        case "symbolic-ref", "HEAD" if second:
            return ["switch", second.removeprefix("refs/heads/")]
        case "update-ref", "refs/stash" if git.has("-d"):
            return ["stash", "clear"]
        case "reflog", _ if git.has("-n", "--dry-run"):
            return []
        case "reflog", "delete" if second.partition("@")[0] in _STASH:
            return ["stash", "drop", second]
        # The stack of stashes is nothing but a reflog.
        case "reflog", "expire" if second in _STASH or git.has("--all"):
            return ["stash", "clear"] if any(each in git.rest for each in _AT_ONCE) else []
    return []
