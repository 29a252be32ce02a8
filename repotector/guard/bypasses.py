"""Recognizes commands that get round the gates, or that only a person may run."""

from repotector.base.text import one_line
from repotector.guard.event import Event
from repotector.shell.git_line import GitLine
from repotector.shell.programs import Run
from repotector.workspace.hook_trace import OFF, SWITCH

_LABEL = "repotector:approved"
_HUMAN_ONLY = ("baseline", "accept", "uninstall", "lock", "tell")
_HUMAN_ONLY_DECISIONS = ("promote", "demote", "reject", "retire")
_CHANGES_NOTHING = frozenset(("--help", "-h", "--dry-run", "--status"))
_HOOKED = ("commit", "merge", "pull", "push", "am", "rebase", "cherry-pick", "revert")
_FIX = "Fix what the gates find instead."


def bypass_reason(run: Run, git: GitLine | None) -> str:
    """Why only a person may run this command. Empty if an agent may run it too."""
    if run.settings.get(SWITCH, "").lower() in OFF:
        return f"{SWITCH} switches Repotector's hooks off, which only a person does."
    if run.program == "export" or (git and git.command in _HOOKED):
        for name, value in run.settings.items():
            if _skips_git_hooks(name, value.lower()):
                return f"{name} skips the git hooks that gate a commit. {_FIX}"
    if git:
        return _git_bypass(git)
    if run.program.partition("@")[0] == "repotector":
        return _human_only(run)
    if run.program in ("pre-commit", "lefthook", "husky") and run.operands[:1] == ["uninstall"]:
        return f"`{run.program} uninstall` removes the hook that gates a commit. {_FIX}"
    if run.program in ("gh", "hub", "curl") and _adds_label(run.arguments):
        return f"the {_LABEL} label is a person's approval. Ask a maintainer to add it."
    return ""


def by_hand(event: Event) -> str:
    """What the person can do about a refused command."""
    from repotector.base.secrets import redact

    return f"run `{one_line(redact(event.command[:10_000]), 200)}` themselves"


def _skips_git_hooks(name: str, value: str) -> bool:
    if name in ("HUSKY", "LEFTHOOK"):
        return value in OFF
    if name in ("SKIP", "LEFTHOOK_EXCLUDE"):
        return "repotector" in value
    return name == "HUSKY_SKIP_HOOKS" or (name.startswith("GIT_CONFIG") and "hookspath" in value)


def _git_bypass(git: GitLine) -> str:
    if git.command in _HOOKED:
        if git.has("--no-verify") or (git.command == "commit" and git.has("-n")):
            return f"`git {git.command} --no-verify` skips the hooks that gate it. {_FIX}"
        if any(setting.lower().startswith("core.hookspath") for setting in git.settings):
            return f"core.hooksPath skips the git hooks that gate a commit. {_FIX}"
    words = [word.lower() for word in git.operands]
    if git.command == "config" and "core.hookspath" in words:
        is_changed = words[-1] != "core.hookspath" or "unset" in words or git.has("--unset-all")
        if is_changed:
            return f"changing core.hooksPath unhooks the gates from a commit. {_FIX}"
    return ""


def _human_only(run: Run) -> str:
    words = run.arguments
    while words[:1] in (["-C"], ["--json"]):
        words = words[2 if words[0] == "-C" else 1 :]
    operands = (word for word in words if not word.startswith("-"))
    command = next(operands, "")
    action = next(operands, "")
    confirms = any(len(word) > 5 and "--confirm".startswith(word) for word in words)
    if command == "decisions" and (action in _HUMAN_ONLY_DECISIONS or confirms):
        command = f"decisions {'add --confirm' if confirms else action}"
    elif command not in _HUMAN_ONLY:
        return ""
    if not _CHANGES_NOTHING.isdisjoint(words):
        return ""
    effect = "speaks for the person" if command == "tell" else "changes what is enforced"
    return f"`repotector {command}` {effect}, so it is a person's to run."


def _adds_label(words: list[str]) -> bool:
    is_labelled = any(map(_is_label_option, ["", *words], words))
    is_posted = any(word.endswith("/labels") for word in words) and _LABEL in "".join(words).lower()
    only_reads = any(word in ("list", "search", "view") for word in words[:2])
    return (is_labelled or is_posted) and not only_reads


def _is_label_option(previous: str, word: str) -> bool:
    pair = f"{previous} {word}"
    if "--remove-label" in pair or previous in ("--body", "-b"):
        return False
    return _LABEL in word.lower() and ("label" in pair or previous == "-l")
