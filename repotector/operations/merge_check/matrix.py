"""Draws which worktrees collide with which, for `merge-check --all`."""

from __future__ import annotations

from repotector.base.text import shorten
from repotector.base.verdicts import FAIL, PASS, UNKNOWN
from repotector.merge.sides import INTEGRATION
from repotector.merge.trial import Trial

_MOST_WORKTREES = 16
_MARKS = {PASS: ".", FAIL: "X", UNKNOWN: "?"}


def matrix_lines(trials: list[Trial]) -> list[str]:
    """A row and a column for the integration branch and for each worktree."""
    with_integration = [trial for trial in trials if trial.theirs.kind == INTEGRATION]
    if not with_integration:
        return []
    if len(with_integration) > _MOST_WORKTREES:
        return [f"The matrix is drawn for up to {_MOST_WORKTREES} worktrees."]
    sides = [with_integration[0].theirs, *(trial.ours for trial in with_integration)]
    marks = {frozenset((each.ours.root, each.theirs.root)): _MARKS[each.verdict] for each in trials}
    labels = [f"{number:>2} {shorten(side.name, 24)}" for number, side in enumerate(sides)]
    width = max(map(len, labels))
    lines = [" " * width + "".join(f"{number:>3}" for number in range(len(sides)))]
    for label, side in zip(labels, sides, strict=True):
        row = (marks.get(frozenset((side.root, other.root)), "-") for other in sides)
        lines.append(label.ljust(width) + "".join(f"{mark:>3}" for mark in row))
    return [*lines, "(X collides, . merges cleanly, ? could not tell)"]
