"""A change does not make the project's own checks prove less, unless a person approves.

It warns at a commit, and blocks where a branch is reviewed, so that `land` holds the branch.
"""

from __future__ import annotations

from collections.abc import Iterable, Iterator
from typing import Final

from repotector.atlas.atlas import Atlas
from repotector.atlas.classify import GENERATED, SOURCE, TEST, VENDORED
from repotector.base.text import one_line, some
from repotector.gates.finding import BLOCKS, SKIPPED, WARNS, Finding
from repotector.gates.gate import ERROR, ChangeGate, JudgedChange
from repotector.gates.weakened.weakening import UNREAD, Weakening
from repotector.intent.intent import Intent
from repotector.languages.checking.suppressions import FILE, LINE
from repotector.languages.checking.watched import (
    has_inline_tests,
    has_known_framework,
    is_sample,
    is_settings,
)
from repotector.languages.testing import may_test_itself

NAME: Final = "weakened-checks"

_FIX = (
    "restore it and mend the code instead; if it is meant, say why, for the person who reviews it"
)


def is_enforced(intent: Intent) -> bool:
    """Whether the intent itself sets the gate to `error`, so that commits and CI fail on it too."""
    return intent.data["gates"].get(NAME) == ERROR


def find(change: JudgedChange) -> Iterator[Finding]:
    effect = BLOCKS if change.is_review or is_enforced(change.tree.intent) else WARNS
    for finding in (*_suppressions(change), *_findings(_weakenings(change))):
        if change.tree.guards(finding.path):
            yield finding if finding.effect == SKIPPED else finding._replace(effect=effect)


def _weakenings(change: JudgedChange) -> list[Weakening]:
    """What the change weakens against every parent, so that a merge is not blamed for a side."""
    paths = [path for path in change.changes if not is_sample(path)]
    found: list[Weakening] = []
    for parent in change.parents:
        own = list(_against(parent, change.tree.atlas, paths))
        known = {each[:3] for each in found}
        found = own if parent is change.parents[0] else [it for it in own if it[:3] in known]
        if not found:
            break
    return found


def _against(parent: Atlas, candidate: Atlas, paths: list[str]) -> Iterator[Weakening]:
    has_tests = any(_holds_tests(parent, p) or _holds_tests(candidate, p) for p in paths)
    has_settings = any(map(is_settings, paths))
    if not (has_tests or has_settings):
        return
    from repotector.gates.weakened.step import Step

    step = Step(parent, candidate)
    if has_tests:
        from repotector.gates.weakened.tests import weakened_tests

        yield from weakened_tests(step)
    if has_settings:
        from repotector.gates.weakened.settings import weakened_settings

        files = (file for each in (parent, candidate) for file in each.files(step.changes))
        ours = (file.path for file in files if file.kind not in (VENDORED, GENERATED))
        yield from weakened_settings(step, {p for p in ours if is_settings(p) and not is_sample(p)})


def _holds_tests(atlas: Atlas, path: str) -> bool:
    file = atlas.file(path) if has_known_framework(path) else None
    if file and file.kind == SOURCE and may_test_itself(path):
        return has_inline_tests(atlas.text(path) or "")
    return file is not None and file.kind == TEST


def _findings(weakenings: Iterable[Weakening]) -> Iterator[Finding]:
    """One finding for all that the same line does, such as a skip on a class of tests."""
    groups: dict[tuple[str, str, int, str], dict[str, None]] = {}
    for rule, path, subject, line, message in weakenings:
        groups.setdefault((rule, path, line, message), {})[subject] = None
    for (rule, path, line, message), subjects in groups.items():
        names = some([one_line(each, 80) for each in subjects])
        text = message.replace("{}", names, 1)
        finding = Finding(NAME, rule, path, "\n".join(sorted(subjects)), line, text)
        yield finding._replace(effect=SKIPPED) if rule == UNREAD else finding._replace(fix=_FIX)


def _suppressions(change: JudgedChange) -> Iterator[Finding]:
    """One finding for each kind of blanket suppression that a file gains.

    A test often passes a wrong value on purpose, so there only those of a whole file count.
    """
    for file in change.tree.files(change.suppressions):
        reaches = (FILE,) if file.kind == TEST else (FILE, LINE)
        blanket = [each for each in change.suppressions[file.path] if each.reach in reaches]
        first = {each.text: each for each in reversed(blanket) if not is_sample(file.path)}
        for text, each in first.items():
            message = f"a new `{text}` silences a check without naming what it excuses"
            fix = "mend what the check objects to, or name the one rule and give the reason"
            yield Finding(NAME, "blanket-suppression", file.path, text, each.line, message, fix)


GATE = ChangeGate(find)
