"""Code files stay within a line budget, and those already over it do not balloon.

Growth is measured in letters and digits, so rewrapping is free and joining lines gains nothing.
"""

from __future__ import annotations

import math
from collections.abc import Iterator

from repotector.atlas.files import File
from repotector.gates.finding import Finding, Size
from repotector.gates.gate import DEBT, REGRESSION, WARNING, JudgedTree, Paths, Reference, StateGate
from repotector.gates.sizes import size_of
from repotector.languages.registry import CODE, language_of

NAME, RULE = "line-budget", "max-lines"
HOTFIX_LINES = 10


def is_code(file: File) -> bool:
    """Whether it is written in a programming language, and so has a budget."""
    language = language_of(file.path)
    return language is not None and language.role == CODE


def find(tree: JudgedTree, paths: Paths) -> Iterator[Finding]:
    standards = tree.intent.data["standards"]
    budget = standards["maxFileLines"]
    exempt = tree.intent.globs(standards["exemptPaths"])
    for file in tree.files(paths):
        if file.kind in standards["exemptKinds"] or not is_code(file):
            continue
        record = tree.baseline.entries.get((NAME, RULE, file.path, ""))
        measured = size_of(tree.atlas, file)
        size = _before_joining_lines(measured, record, budget)
        if size.lines > budget and file.path not in exempt:
            amount = "lines" if size == measured else "lines' worth of code"
            message = f"{size.lines:,} {amount}, over the budget of {budget:,}"
            if record and (growth := round(100 * size.code / (record.code or 1)) - 100) > 0:
                message += f", with {growth}% more code than its recorded size"
            fix = "move a part with a job of its own into a new file"
            yield Finding(NAME, RULE, file.path, "", 1, message, fix, size=(size.lines, size.code))


def weigh(finding: Finding, tree: JudgedTree, earlier: Reference, baseline: Reference) -> int:
    """Whether an oversize file is DEBT, a WARNING or a REGRESSION.

    It is debt until it grows, and a regression once it outgrows its headroom.
    """
    assert finding.size
    now, before = Size(*finding.size), earlier.size_of(finding)
    if before is None:
        return REGRESSION
    if now.code <= before.code:
        return DEBT
    standards = tree.intent.data["standards"]
    budget, headroom = standards["maxFileLines"], standards["headroomPercent"]
    record = baseline.size_of(finding)
    if _before_joining_lines(before, record, budget).lines <= budget:
        return REGRESSION if _lines_worth(now.code, before) > budget else WARNING
    # The record keeps headroom from compounding; the parent keeps paid debt from returning.
    allowed = min(before.code, record.code if record else before.code) * (1 + headroom / 100)
    if record and headroom > 0 and _lines_worth(before.code - allowed, before) > HOTFIX_LINES:
        # That line was crossed by an earlier change. This one answers for the next line.
        step = max(record.code * headroom / 100, 1)
        allowed += math.ceil((before.code - allowed) / step) * step
    grown_from = allowed if earlier is baseline else before.code
    is_hotfix = headroom > 0 and _lines_worth(now.code - grown_from, before) <= HOTFIX_LINES
    return WARNING if now.code <= allowed or is_hotfix else REGRESSION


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


GATE = StateGate(find, weigh=weigh)
