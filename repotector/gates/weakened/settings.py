"""Settings and scripts that a change makes cover less, or ask for less.

The changed files are compared together, so that a setting may move from one to another.
"""

from __future__ import annotations

from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from functools import cached_property

from repotector.atlas.classify import SOURCE, TEST
from repotector.base.paths import folder_of
from repotector.base.text import show_path
from repotector.gates.weakened.step import Step
from repotector.gates.weakened.weakening import Weakening
from repotector.languages.checking.commands import IDLE, SWITCHED_OFF, TOLERATED
from repotector.languages.checking.demands import (
    ASKS,
    CEILING,
    EXCLUDES,
    EXEMPTS,
    FLOOR,
    INCLUDES,
    LEVEL,
    TESTS,
    Demand,
    Run,
    Settings,
    is_read_by,
    matcher_of,
    purpose_of,
)
from repotector.languages.checking.settings_files import read_settings
from repotector.languages.checking.watched import is_pipeline, is_variant

_NOTHING = Settings([], [])
_MOST_PATTERNS = 100

Loss = tuple[Demand, str]
"""A demand that asks less, and how."""


def weakened_settings(step: Step, paths: Iterable[str]) -> Iterator[Weakening]:
    return _Comparison(step, sorted(paths)).weakenings()


class _Comparison:
    def __init__(self, step: Step, paths: list[str]) -> None:
        self._step = step
        self._files: dict[str, tuple[Settings, Settings]] = {}
        for path in paths:
            texts = step.text(step.before, path), step.text(step.after, path)
            try:
                old, new = (read_settings(path, text) if text else _NOTHING for text in texts)
            except ValueError:
                continue  # The `syntax` gate reports a file that has become invalid.
            self._files[path] = old, new
        olds, news = ([each[side] for each in self._files.values()] for side in (0, 1))
        self._old, self._new = ({it for each in all for it in each.demands} for all in (olds, news))
        old_runs, new_runs = (Counter(r for it in all for r in it.runs) for all in (olds, news))
        self._lost_runs, self._gained_runs = old_runs - new_runs, new_runs - old_runs
        self._still_run = {run.tool for run in new_runs}
        self._known_tools = {it.tool for it in self._old} | {it.tool for it in old_runs}

    def weakenings(self) -> Iterator[Weakening]:
        for path, (old, new) in self._files.items():
            was, now = self._step.changes[path]
            if (not (was and now) and is_variant(path)) or not (
                now or self._is_bare_deletion(path)
            ):
                continue
            home = "" if is_pipeline(path) else folder_of(path)
            first_lines: dict[str, int] = {}  # so that a list of new exemptions is one finding
            for demand, how in self._losses(old.demands, new.demands, home):
                if not self._is_excused(demand, new.demands, path):
                    found = self._weakening("weaker-settings", path, demand, how)
                    yield found._replace(line=first_lines.setdefault(how, found.line))
            for run in old.runs:
                counted = not any(each.key in (TOLERATED, SWITCHED_OFF) for each in run.demands)
                if run.tool not in ("", IDLE) and run in self._lost_runs and counted:
                    yield from self._of_run(run, path, home)

    def _is_bare_deletion(self, path: str) -> bool:
        """Whether a deleted file leaves its project behind, with no new file to take its place."""
        is_replaced = any(not self._step.before.file(each) for each in self._files)
        return not is_replaced and bool(self._step.after.children(folder_of(path)))

    def _is_excused(self, demand: Demand, kept: Sequence[Demand], path: str) -> bool:
        """Whether the demand has only moved, or is a part of a change that asks more too."""
        if demand in self._old and demand in self._new and demand.kind != LEVEL:
            return True
        gained = self._new - self._old
        purpose = purpose_of(demand.tool)
        if demand.is_strict and demand not in kept:
            is_replaced = any(it.is_strict and purpose_of(it.tool) == purpose for it in gained)
            is_implied = demand.kind == LEVEL and any(
                it.tool == demand.tool and it.key.endswith("strict") and it.value for it in kept
            )
            return demand in self._new or is_replaced or is_implied or self._is_retired(demand.tool)
        if demand.tool in self._known_tools:
            is_exemption = demand.kind in (EXEMPTS, LEVEL) and purpose != TESTS
            ended = (it for it in self._old - self._new if it.kind == EXEMPTS)
            stricter = (*ended, *(it for it in gained if it.is_strict and it.key != demand.key))
            return is_exemption and any(purpose_of(it.tool) == purpose for it in stricter)
        # A tool that is being set up asks more, whatever it leaves out.
        is_new_project = not self._step.before.children(folder_of(path))
        is_new_tool = any(run.tool == demand.tool for run in self._gained_runs) or any(
            it.is_strict and it.tool == demand.tool for it in gained
        )
        return is_new_project or is_new_tool or demand.kind == INCLUDES

    def _is_retired(self, tool: str) -> bool:
        """Whether another tool with the same purpose takes over."""
        tools = {it.tool for it in self._new} | {it.tool for it in self._gained_runs}
        arriving = tools - self._known_tools
        return any(each and purpose_of(each) == purpose_of(tool) for each in arriving)

    def _of_run(self, run: Run, path: str, home: str) -> Iterator[Weakening]:
        successors = [each for each in self._gained_runs if each.tool == run.tool]
        if not successors:
            arriving = {each.tool for each in self._gained_runs}
            is_replaced = arriving - {IDLE} or (run.tool in self._still_run and not arriving)
            if not is_replaced:
                yield Weakening("check-not-run", path, run.tool, 0, "no longer runs {}")
            return
        # Several narrow runs may share the work of one.
        if len(successors) > sum(each.tool == run.tool for each in self._lost_runs):
            return
        losses = [list(self._losses(run.demands, each.demands, home)) for each in successors]
        for demand, how in min(losses, key=len):
            if demand not in self._new:
                yield self._weakening("weaker-command", path, demand, how)

    def _losses(self, old: Sequence[Demand], new: Sequence[Demand], home: str) -> Iterator[Loss]:
        lost, gained = Counter(old) - Counter(new), Counter(new) - Counter(old)
        for each in gained:
            rivals = [it for it in lost if it[:3] == each[:3]]
            if each.kind in (FLOOR, LEVEL, CEILING) and rivals:
                was, now = float(rivals[0].value), float(each.value)
                if now > was if each.kind == CEILING else now < was:
                    is_switch = each.kind == LEVEL or was == 2
                    how = f"changed from {was:g} to {now:g}"
                    yield each, ("relaxed" if now else "switched off") if is_switch else how
            elif each.kind == LEVEL and not each.value:
                yield each, "switched off"
            elif each.kind == EXEMPTS and each not in old:
                yield each, "new exemption"
        replaced = {each[:3] for each in gained if each.kind != ASKS}
        for each in lost:
            if each.is_strict and each[:3] not in replaced and each not in new:
                is_within = any(
                    str(each.value).startswith(str(it.value)) for it in gained if it[:3] == each[:3]
                )
                if not is_within:
                    yield each, "removed"
        yield from self._uncovered(old, new, home)

    def _uncovered(self, old: Sequence[Demand], new: Sequence[Demand], home: str) -> Iterator[Loss]:
        """The patterns by which a file that is there before and after is no longer looked at."""
        changed = (each for each in {*old} ^ {*new} if each.kind in (INCLUDES, EXCLUDES))
        for group in sorted({each[:3] for each in changed}):
            tool, key, kind = group
            was, now = ([it for it in each if it[:3] == group] for each in (old, new))
            if kind == EXCLUDES:
                was += (it for it in self._old if it.kind == kind and it not in self._new)
            # With no list, a tool looks at everything. A new list may only spell that out.
            wide, narrow = (now, was) if kind == EXCLUDES else (was, now)
            if kind == INCLUDES and not now:
                continue
            if kind == INCLUDES and not was:
                if purpose_of(tool) != TESTS or not key.endswith("paths"):
                    continue
                wide = [Demand(tool, key, kind)]
            inside = [matcher_of(str(each.value)) for each in narrow[:_MOST_PATTERNS]]
            for each in [it for it in wide if it not in narrow][:_MOST_PATTERNS]:
                matches = matcher_of(str(each.value))
                files = (
                    path
                    for path, is_test in self._lasting_files
                    if path.startswith(home) and is_read_by(tool, key, path, is_test=is_test)
                )
                left_out = (p for p in filter(matches, files) if not any(it(p) for it in inside))
                if path := next(left_out, None):
                    named = each if kind == EXCLUDES else Demand(tool, key, kind)
                    yield named, f"now leaves out {show_path(path)}"

    @cached_property
    def _lasting_files(self) -> list[tuple[str, bool]]:
        before, after = self._step.before, self._step.after
        files = (each for each in after.files() if each.kind in (SOURCE, TEST))
        changes = self._step.changes
        return [
            (f.path, f.kind == TEST) for f in files if f.path not in changes or before.file(f.path)
        ]

    def _weakening(self, rule: str, path: str, demand: Demand, how: str) -> Weakening:
        tool, key, _, value = demand
        shown = value if isinstance(value, str) else ""
        subject = " ".join(filter(None, (tool, key, shown)))
        hints = shown, key.rpartition(".")[2], key.rpartition(".")[2].replace("-", "_"), tool
        line = self._line_with(path, hints) if how != "removed" else 0
        return Weakening(rule, path, subject, line, f"{how}: {{}}")

    def _line_with(self, path: str, hints: Iterable[str]) -> int:
        """The first new line with one of these texts, which are tried in turn."""
        step = self._step
        had = set(step.text(step.before, path).split("\n"))
        lines = enumerate(step.text(step.after, path).split("\n"), 1)
        added = [(number, line) for number, line in lines if line not in had]
        found = (
            number for hint in (*filter(None, hints), "") for number, it in added if hint in it
        )
        return next(found, 0)
