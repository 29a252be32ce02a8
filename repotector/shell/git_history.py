"""What a git command does to branches and the stash, as far as its words tell."""

from collections.abc import Callable

from repotector.shell.git_line import GitLine

PARENTS = "^@"
"""Stands for the parents of a branch's tip, which are all that an amend keeps."""

_CREATE = ("-b", "-B", "-c", "-C", "--create", "--force-create", "--orphan")


def rewritten(git: GitLine, current: str) -> list[tuple[str, str]]:
    """Each branch that may lose commits, with the revision whose history it keeps, if any."""
    first, second, *_ = *git.operands, "", ""
    match git.command:
        case "commit" if git.has("--amend"):
            return [(current, PARENTS)]
        case "reset" if first and not (second or git.paths or git.has("-p", "--patch")):
            return [(current, first)]
        case "rebase" if first and git.has("-i", "--interactive", "--onto", "--autosquash"):
            return [(second or current, git.values.get("--onto", first))]
        case "branch" if git.has("-D") or (git.has("-d", "--delete") and git.has("-f", "--force")):
            return [(name, "") for name in git.operands]
        case "branch" if git.has("-M"):
            return [(second, first)] if second else [(first, "HEAD")]
        case "branch" if git.has("-f", "--force") and not git.has("-m", "-c"):
            return [(first, second or "HEAD")]
        case "checkout" | "switch":
            forced = filter(None, map(git.values.get, ("-B", "-C", "--force-create")))
            return [(name, first or "HEAD") for name in forced]
        case "update-ref" if first == "HEAD" or first.startswith("refs/heads/"):
            name = current if first == "HEAD" else first.removeprefix("refs/heads/")
            return [(name, "" if git.has("-d") else second)]
    return []


def switched_to(git: GitLine, is_commit: Callable[[str], bool]) -> tuple[str, bool] | None:
    """What the command checks out, and whether that is a new name for the present commit."""
    first, second, *_ = *git.operands, "", ""
    if git.command == "rebase" and second:
        return second, False
    if git.command == "bisect" and first == "start":
        return "bisect", False
    if git.command not in ("checkout", "switch") or git.paths or second or git.has("-p", "--patch"):
        return None
    if git.has(*_CREATE):
        name = next(filter(None, map(git.values.get, _CREATE)), "a new branch")
        return name, first in ("", "HEAD") and not git.has("--orphan")
    if not first:
        return ("a commit", True) if git.has("-d", "--detach") else None
    return (first, False) if git.command == "switch" or is_commit(first) else None


def stash_place(git: GitLine) -> int | None:
    """The place in the stack of the stash that the command names. None if it is computed."""
    word = "".join(git.operands[2 if git.operands[0] == "branch" else 1 :][:1])
    number = word.removeprefix("refs/").removeprefix("stash").strip("@{}") or "0"
    return int(number[:6]) if number.isdecimal() else None
