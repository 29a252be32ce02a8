"""Judges a tree by the project's checks. As with the gates, only regressions count."""

from __future__ import annotations

import time
from collections.abc import Callable, Iterable, Sequence
from functools import cache, cached_property
from typing import NamedTuple

from repotector.base.errors import RepotectorError
from repotector.base.text import count, some
from repotector.base.verdicts import FAIL, PASS, UNKNOWN
from repotector.checks.failures import new_failures
from repotector.checks.narrowing import NO_TESTS_STATUS, narrowed
from repotector.checks.project_check import ProjectCheck
from repotector.checks.results import SKIPPED, CheckResult
from repotector.checks.runs import KeptRuns, Run, output_end, run_of
from repotector.checks.scratch import DEPENDENCY_FILE, Scratch
from repotector.git.renames import find_renames
from repotector.git.repository import Repository
from repotector.git.snapshot import Snapshot, diff


class Subject(NamedTuple):
    """A commit to run checks on, with the name that people know it by."""

    commit: str
    name: str


class Progress(NamedTuple):
    """What a running check is doing. It is reported at its start, every second, and at its end."""

    check: str
    subject: str
    seconds: float
    output: str
    ended: Run | None = None


class Checker:
    """Runs checks in one scratch worktree, and runs nothing whose result is known."""

    def __init__(
        self,
        repo: Repository,
        checks: Sequence[ProjectCheck],
        report: Callable[[Progress], None] = lambda progress: None,
    ) -> None:
        """`repo` may have private objects in view, so that uncommitted work can be checked."""
        self._repo = repo
        self.checks = checks
        self._report = report
        self._kept = KeptRuns(repo.location)
        self._runs: dict[tuple[ProjectCheck, str], Run] = {}
        self._tree = cache(lambda subject: repo.tree_of(subject.commit))

    @cached_property
    def _scratch(self) -> Scratch:
        return Scratch(self._repo, self.checks)

    def judge(self, check: ProjectCheck, subject: Subject, base: Subject | None) -> CheckResult:
        """What the check finds in `subject` and not in `base`. With no base, all that it finds."""
        changed = diff(self._repo, Snapshot(base and base.commit), Snapshot(subject.commit))
        if base and not check.is_about(changed):
            return CheckResult(check, SKIPPED, "no file in its paths changed")
        run = self._run(check, subject)
        result = self._result(check, run, subject, base)
        if base and result.verdict == PASS:
            result = self._doubt_of_rewriting(check, run, subject, base) or result
        if base and (note := self.note_on_packages(changed)):
            return result._replace(notes=[*result.notes, note])
        return result

    def note_on_packages(self, changed: Iterable[str]) -> str:
        """A warning if a change to these files may need a package that no check installs."""
        dependencies = sorted(filter(DEPENDENCY_FILE.search, changed))
        if not dependencies or any(each.setup for each in self.checks):
            return ""
        return f"{some(dependencies)} changed, and with no `setup` nothing new was installed"

    def part_in(self, result: CheckResult, subject: Subject, base: Subject) -> CheckResult | None:
        """What of a failure or a doubt shows in `subject` too. None if nothing does.

        It takes one run, of only what failed where it can. So it finds a culprit, and proves no
        tree sound.
        """
        check = result.check
        if result.narrowed and _is_comparable(run := self._run(result.narrowed, subject)):
            found = result.blaming(run.failures)
            shared = new_failures(found.new, new_failures(found.new, result.new))
            return found.blaming(shared) if shared else None
        run = self._run(check, subject)
        if run.trouble:
            return CheckResult(check, UNKNOWN, run.trouble, run)
        if not run.has_passed:
            found = self._compared(check, run, self._on_base(check, base), subject, base)
            if found.verdict != PASS:
                return found
        return self._doubt_of_rewriting(check, run, subject, base)

    def _doubt_of_rewriting(
        self, check: ProjectCheck, run: Run, subject: Subject, base: Subject
    ) -> CheckResult | None:
        """A check such as `fix && test` may have mended the very change that it was to judge."""
        if not run.rewritten:
            return None
        changed = diff(self._repo, Snapshot(base.commit), Snapshot(subject.commit))
        paths = [path for path in run.rewritten if path in changed]
        reason = f"it rewrote {some(paths)}, so it tested other code: commit what it writes there"
        return CheckResult(check, UNKNOWN, reason, run) if paths else None

    def _result(
        self, check: ProjectCheck, run: Run, subject: Subject, base: Subject | None
    ) -> CheckResult:
        if run.trouble:
            return CheckResult(check, UNKNOWN, run.trouble, run)
        if run.has_passed:
            return CheckResult(check, PASS, "", run)
        known = base and self._kept.find(check, self._tree(base))
        if known and (old := self._compared(check, run, known, subject, base)).verdict == PASS:
            return old
        narrow = self._narrow_to_failures(check, run, subject)
        narrow_base = self._run(narrow, base) if narrow and base else None
        if narrow_base and _is_comparable(narrow_base) and not narrow_base.failures:
            return self._compared(check, run, None, subject, base)._replace(narrowed=narrow)
        # A test may fail only when it runs by itself, so only a whole run excuses a failure.
        result = self._compared(check, run, self._on_base(check, base), subject, base)
        if narrow_base and new_failures(result.new, narrow_base.failures) != list(result.new):
            narrow = None
        if result.verdict == PASS or narrow or _is_only_diagnostics(run):
            return result._replace(narrowed=narrow)
        return self._after_second_try(result, subject, base)

    def _narrow_to_failures(
        self, check: ProjectCheck, run: Run, subject: Subject
    ) -> ProjectCheck | None:
        """The check for only the failed tests, if they all fail again when run by themselves."""
        narrow = narrowed(check, run.failures)
        if narrow and not new_failures(run.failures, self._run(narrow, subject).failures):
            return narrow
        return None

    def _on_base(self, check: ProjectCheck, base: Subject | None) -> Run | None:
        return base and (self._kept.find(check, self._tree(base)) or self._run(check, base))

    def _compared(
        self, check: ProjectCheck, run: Run, old: Run | None, subject: Subject, base: Subject | None
    ) -> CheckResult:
        """The verdict on a run that failed, beside the base's."""
        if old is None or base is None or old.has_passed:
            failed = CheckResult(check, FAIL, f"the exit status was {run.status}", run)
            return failed.blaming(run.failures) if run.failures else failed
        new = new_failures(run.failures, old.failures)
        if new:
            renamed = find_renames(self._repo, Snapshot(base.commit), Snapshot(subject.commit))
            new = new_failures(run.failures, old.failures, renamed)
        why = old.trouble or old.gap
        if not (why or new):
            ended_apart = f"it exits with {old.status} there, and with {run.status} here"
            why = run.gap or (ended_apart if old.status != run.status else "")
        if why:
            reason = f"it fails on {base.name} too, and the two cannot be compared: {why}"
            return CheckResult(check, UNKNOWN, reason, run)
        shared = len(run.failures) - len(new)
        notes = [f"{count(shared, 'failure')} that {base.name} has too"] if shared else []
        return CheckResult(check, FAIL, "", run, notes=notes).blaming(new)

    def _after_second_try(
        self, first: CheckResult, subject: Subject, base: Subject | None
    ) -> CheckResult:
        """Only what fails twice counts.

        The whole check is run again, since a test that passes alone may still fail among the rest.
        """
        assert first.run
        check = first.check
        again = self._run(check, subject, is_fresh=True)
        if again.trouble:
            return first
        flaky = new_failures(first.run.failures, again.failures)
        if again.has_passed:
            return CheckResult(check, PASS, "flaky: it failed, then passed", again, flaky=flaky)
        if not again.gap and (repeated := new_failures(first.run.failures, flaky)):
            flaky += new_failures(again.failures, repeated)
            again = again._replace(failures=repeated)
        second = self._compared(check, again, self._on_base(check, base), subject, base)
        return second._replace(flaky=flaky)

    def _run(self, check: ProjectCheck, subject: Subject, *, is_fresh: bool = False) -> Run:
        """A failure of an earlier call is run again, as its cause may lie outside the tree."""
        tree = self._tree(subject)
        kept = self._kept.find(check, tree)
        known = self._runs.get((check, tree)) or (kept if kept and kept.has_passed else None)
        if known and not is_fresh:
            return known
        is_whole = any(each.run == check.run for each in self.checks)
        name = check.name if is_whole else f"{check.name} (only what failed)"
        start = time.monotonic()

        def watch(output: str, ended: Run | None = None) -> None:
            seconds = time.monotonic() - start
            self._report(Progress(name, subject.name, seconds, output_end(output), ended))

        self._report(Progress(name, subject.name, 0, ""))
        try:
            outcome = self._scratch.run(check, subject.commit, watch)
            run = run_of(outcome, self._scratch.root, round(time.monotonic() - start, 2))
            run = run._replace(rewritten=self._scratch.rewritten())
        except (RepotectorError, OSError) as error:
            run = Run(0, f"it could not start: {error}", [], "", "", 0)
        watch(run.output, run)
        self._kept.keep(check, tree, run)
        self._runs[check, tree] = run
        return run

    def close(self) -> None:
        if "_scratch" in vars(self):
            self._scratch.close()


def _is_comparable(run: Run) -> bool:
    """Whether the run's list of failures is all that fails. It may have found no test to run."""
    return not run.trouble and (not run.gap or run.status == NO_TESTS_STATUS)


def _is_only_diagnostics(run: Run) -> bool:
    """Compilers and linters say the same each time, so a second try would only cost time."""
    return bool(run.failures) and not any(each.runner for each in run.failures) and not run.gap
