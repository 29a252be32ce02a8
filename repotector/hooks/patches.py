"""The edits in an `apply_patch` call, which Codex and Copilot send as one text."""

from repotector.base.hints import NamedTuple
from repotector.guard.event import Edit, Replacement
from repotector.hooks.payload import as_path

_ADD, _UPDATE, _DELETE = "*** Add File", "*** Update File", "*** Delete File"
_MOVE = "*** Move to"


class _Section(NamedTuple):
    action: str
    files: list[str]
    """The section's file and, for a move, its destination."""
    lines: list[str]


def edits_of_patch(patch: str) -> list[Edit]:
    """The edits in a patch: one for each file that it names, and two for a move."""
    sections = [_Section("", [""], [])]
    for line in patch.replace("\r\n", "\n").split("\n"):
        current = sections[-1]
        # Within an update, an indented line is context, whatever it says.
        header = line.rstrip() if current.action == _UPDATE else line.strip()
        action, _, file = header.partition(": ")
        if action in (_ADD, _UPDATE, _DELETE):
            sections.append(_Section(action, [as_path(file.strip())], []))
        elif action == _MOVE:
            current.files.append(as_path(file.strip()))
        elif not line.startswith("***"):
            current.lines.append(line)
    # The first holds only what comes before any file is named.
    return [edit for section in sections[1:] for edit in _edits(section) if edit.file]


def _edits(section: _Section) -> list[Edit]:
    source, target = section.files[0], section.files[-1]
    if section.action == _DELETE:
        return [Edit(source, deletes=True)]
    if section.action == _ADD:
        return [Edit(source, content=_side(section.lines, ("+",)))]
    hunks: list[list[str]] = [[]]
    for line in section.lines:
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
