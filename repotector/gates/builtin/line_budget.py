"""Code files stay within a line budget, and those already over it do not balloon.

Growth is measured in letters and digits, so rewrapping is free and joining lines gains nothing.
The gate speaks only of the change that takes a file across a limit.
"""

from __future__ import annotations

import math
from collections.abc import Iterator

from repotector.atlas.atlas import Atlas
from repotector.atlas.files import File
from repotector.gates.finding import Finding, Size
from repotector.gates.gate import (
    DEBT,
    REGRESSION,
    WARNING,
    JudgedChange,
    JudgedTree,
    Paths,
    Reference,
    StateGate,
)
from repotector.gates.joined_lines import lines_saved
from repotector.gates.sizes import size_of
from repotector.git.renames import find_renames
from repotector.languages.facts import TOO_LARGE
from repotector.languages.registry import is_code

NAME, RULE = "line-budget", "max-lines"
HOTFIX_LINES = 10
_FIX = "move a part with a job of its own into a new file"
# No code averages fewer letters and digits a line, so a smaller file need not be read.
_SHORTEST_LINE = 5


def _budgeted(tree: JudgedTree, paths: Paths) -> Iterator[File]:
    exempt = tree.intent.data["standards"]["exemptKinds"]
    return (file for file in tree.files(paths) if file.kind not in exempt and is_code(file.path))


def _is_exempt(tree: JudgedTree, path: str) -> bool:
    return path in tree.intent.globs(tree.intent.data["standards"]["exemptPaths"])


def find(tree: JudgedTree, paths: Paths) -> Iterator[Finding]:
    budget = tree.intent.data["standards"]["maxFileLines"]
    for file in _budgeted(tree, paths):
        record = tree.baseline.entries.get((NAME, RULE, file.path, ""))
        if record is None and file.lines <= budget and file.state != TOO_LARGE:
            continue
        measured = size_of(tree.atlas, file)
        size = _before_joining_lines(measured, record, budget)
        if size.lines > budget and not _is_exempt(tree, file.path):
            amount = "lines" if size == measured else "lines' worth of code"
            message = f"{size.lines:,} {amount}, over the budget of {budget:,}"
            if record and (growth := round(100 * size.code / (record.code or 1)) - 100) > 0:
                message += f", with {growth}% more code than its recorded size"
            yield Finding(NAME, RULE, file.path, "", 1, message, _FIX, size=(size.lines, size.code))


def find_squeezed(change: JudgedChange) -> Iterator[Finding]:
    """The files that grew, and are within the budget only because lines were joined."""
    tree = change.tree
    budget = tree.intent.data["standards"]["maxFileLines"]
    for file in _budgeted(tree, change.changes):
        is_recorded = (NAME, RULE, file.path, "") in tree.baseline.entries
        if is_recorded or file.lines > budget or file.size < budget * _SHORTEST_LINE:
            continue
        lines = min(_unjoined_lines(tree, parent, file) for parent in change.parents)
        if lines > budget and not _is_exempt(tree, file.path):
            message = f"{lines:,} lines before some were joined, over the budget of {budget:,}"
            yield Finding(NAME, RULE, file.path, "", 1, message, _FIX)


def _unjoined_lines(tree: JudgedTree, parent: Atlas, file: File) -> int:
    """The lines that the file would have, had it grown since `parent` without joining any."""
    standards = tree.intent.data["standards"]
    budget, old = standards["maxFileLines"], parent.file(file.path)
    if old is None:
        if lines_saved("", tree.atlas.text(file.path) or "") <= HOTFIX_LINES:
            return file.lines
        renames = find_renames(parent.repo, parent.snapshot, tree.atlas.snapshot)
        old = parent.file(renames.get(file.path, file.path))
    if old:
        before = size_of(parent, old)
        headroom = standards["headroomPercent"] / 100 if before.lines > budget else 0
        if file.size <= before.code * (1 + headroom) or _lines_worth(file.size, before) <= budget:
            return file.lines
    saved = lines_saved((old and parent.text(old.path)) or "", tree.atlas.text(file.path) or "")
    return file.lines + saved if saved > HOTFIX_LINES else file.lines


def weigh(finding: Finding, tree: JudgedTree, earlier: Reference, baseline: Reference) -> int:
    """Whether an oversize file is DEBT, a WARNING or a REGRESSION.

    It is debt within its headroom. The change that outgrows that is a regression, or a warning if
    it is small.
    """
    assert finding.size
    now, record = Size(*finding.size), baseline.size_of(finding)
    is_total = earlier is baseline
    weight = _weigh_growth(tree, now, earlier.size_of(finding), record, is_total=is_total)
    if weight != REGRESSION:
        return weight
    # Steps that the commit hook let through do not add up to a failure.
    steps = [
        min((_weigh_growth(tree, size, each, record) for each in before), default=REGRESSION)
        for size, before in earlier.growth_of(finding)
        if size
    ]
    return DEBT if steps and REGRESSION not in steps else REGRESSION


def _weigh_growth(
    tree: JudgedTree, now: Size, before: Size | None, record: Size | None, *, is_total: bool = False
) -> int:
    """The weight of one change's growth or, with `is_total`, of all since the baseline."""
    standards = tree.intent.data["standards"]
    budget, headroom = standards["maxFileLines"], standards["headroomPercent"]
    if _before_joining_lines(now, record, budget).lines <= budget:
        return DEBT
    if before is None:
        return REGRESSION
    if now.code <= before.code:
        return DEBT
    if _before_joining_lines(before, record, budget).lines <= budget:
        return REGRESSION if _lines_worth(now.code, before) > budget else WARNING
    # The record keeps headroom from compounding; the parent keeps paid debt from returning.
    allowed = min(before.code, record.code if record else before.code) * (1 + headroom / 100)
    if record and headroom > 0 and _lines_worth(before.code - allowed, before) > HOTFIX_LINES:
        # That line was crossed by an earlier change. This one answers for the next line.
        step = max(record.code * headroom / 100, 1)
        allowed += math.ceil((before.code - allowed) / step) * step
    grown_from = allowed if is_total else before.code
    is_hotfix = headroom > 0 and _lines_worth(now.code - grown_from, before) <= HOTFIX_LINES
    if now.code <= allowed or (is_hotfix and before.code > allowed):
        return DEBT
    return WARNING if is_hotfix else REGRESSION


def _lines_worth(code: float, model: Size) -> int:
    """How many lines this much code takes in the style of `model`."""
    return round(code * model.lines / model.code) if model.code else round(code)


def _before_joining_lines(size: Size, record: Size | None, budget: int) -> Size:
    """The size that the file would have at its recorded line length.

    A file that got under the budget only by losing line breaks still counts as over it.
    """
    if record is None or size.lines > budget:
        return size
    return Size(max(size.lines, _lines_worth(size.code, record)), size.code)


GATE = StateGate(find, weigh=weigh, compare=find_squeezed)
