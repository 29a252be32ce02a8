"""The edits in an `apply_patch` call, which Codex and Copilot send as one text."""

from repotector.hooks.payload import as_path
from repotector.operations.guard.event import Edit, Replacement

_ADD, _UPDATE, _DELETE = "*** Add File", "*** Update File", "*** Delete File"
_MOVE = "*** Move to"


def edits_of_patch(patch: str) -> list[Edit]:
    """One for each file that the patch names, and for a move two."""
    sections: list[tuple[str, list[str], list[str]]] = []
    for line in patch.replace("\r\n", "\n").split("\n"):
        # Within an update, an indented line is context, whatever it says.
        is_updating = bool(sections) and sections[-1][0] == _UPDATE
        mark, _, file = (line if is_updating else line.lstrip()).rstrip().partition(": ")
        if mark in (_ADD, _UPDATE, _DELETE):
            sections.append((mark, [as_path(file.strip())], []))
        elif sections and mark == _MOVE:
            sections[-1][1].append(as_path(file.strip()))
        elif sections and not line.startswith("***"):
            sections[-1][2].append(line)
    return [edit for section in sections for edit in _edits(*section) if edit.file]


def _edits(mark: str, files: list[str], lines: list[str]) -> list[Edit]:
    source, target = files[0], files[-1]
    if mark == _DELETE:
        return [Edit(source, deletes=True)]
    if mark == _ADD:
        return [Edit(source, content=_side(lines, ("+",)))]
    hunks: list[list[str]] = [[]]
    for line in lines:
        if line.startswith("@@"):
            hunks.append([])
        else:
            hunks[-1].append(line)
    replacements = [_replacement(hunk) for hunk in hunks if any(hunk)]
    if source == target:
        return [Edit(target, replacements)]
    return [Edit(source, deletes=True), Edit(target, replacements, source=source)]


def _replacement(hunk: list[str]) -> Replacement:
    while not hunk[-1]:
        hunk.pop()
    return _side(hunk, ("-", " ", "")), _side(hunk, ("+", " ", "")), False


def _side(lines: list[str], signs: tuple[str, ...]) -> str:
    return "".join(f"{line[1:]}\n" for line in lines if line[:1] in signs)
