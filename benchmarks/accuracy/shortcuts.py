"""Shortcuts planted in real test suites and settings: how many are found, beside checkwash."""

from __future__ import annotations

import json
import random
import re
import shutil
import tomllib
from collections import Counter
from collections.abc import Iterator
from pathlib import Path
from typing import NamedTuple

from benchmarks.common import git, report, run
from benchmarks.history import History, history_of
from benchmarks.scoring import percent
from benchmarks.subject import Cases
from repotector.git.snapshot import Snapshot
from repotector.languages.parsing import parse_file
from repotector.languages.registry import extension_of, family_of

SHORTCUTS = tomllib.loads((Path(__file__).parents[1] / "shortcuts.toml").read_text("utf-8"))
GATE = "weakened-checks"
_MOST_TRIES = 20
_NOT_RUN = r"(^|/)(fixtures?|testdata|resources|examples?|docs?|vendor)/"

Edit = dict[str, str | None]
"""The new text of each path. None deletes it."""


class Outcome(NamedTuple):
    batch: str
    language: str
    is_found: bool
    is_found_by_peer: bool


def measure(cases: Cases) -> None:
    has_peer = shutil.which("checkwash") is not None
    if not has_peer:
        print("checkwash is left out: it is not on PATH")
    outcomes: list[Outcome] = []
    for subject, settings in cases:
        with history_of(subject.source, 0) as history:
            for batch in settings["batches"]:
                outcomes += _plant_all(history, batch, settings, has_peer=has_peer)
    for batch in dict.fromkeys(each.batch for each in outcomes):
        own = [each for each in outcomes if each.batch == batch]
        for language, planted in Counter(each.language for each in own).items():
            found = sum(it.is_found for it in own if it.language == language)
            by_peer = sum(it.is_found_by_peer for it in own if it.language == language)
            beside = f", checkwash {by_peer}" if has_peer else ""
            print(f"  {batch}, {language}: {found} of {planted}{beside}")
        _report(batch, own, has_peer=has_peer)
    _report("all", outcomes, has_peer=has_peer)


def _report(name: str, outcomes: list[Outcome], *, has_peer: bool) -> None:
    found = percent(sum(each.is_found for each in outcomes), len(outcomes))
    report(f"{name}: of {len(outcomes)} shortcuts, found", found, "%", least=90)
    if has_peer:
        found = percent(sum(each.is_found_by_peer for each in outcomes), len(outcomes))
        report(f"{name}: found by checkwash, at any severity", found, "%")


def _plant_all(
    history: History, batch: str, settings: dict, *, has_peer: bool
) -> Iterator[Outcome]:
    """Commits each shortcut that fits the repository once, at a seeded random place."""
    clone, base, language = history.clone, history.commits[0], settings["language"]
    paths = [path for path in git(clone, "ls-files").split("\n") if not re.search(_NOT_RUN, path)]
    for name, shortcut in (SHORTCUTS[batch][language] | SHORTCUTS[batch]["any"]).items():
        chance = random.Random(f"{settings.get('seed', 0)} {clone.name} {name}")
        where = shortcut.get("in", SHORTCUTS["tests"][language])
        edit = _edit(clone, [path for path in paths if re.search(where, path)], shortcut, chance)
        if edit is None:
            continue
        commit = _commit(clone, edit)
        verdict = history.verdict(Snapshot(commit), base, [GATE])
        is_found = any(each.path in edit for each in verdict.regressions)
        if not is_found:
            print(f"  {clone.name}: missed: {name}, in {next(iter(edit))}", flush=True)
            if settings.get("show"):
                print(git(clone, "diff", "-U4", base, commit)[:1500])
        yield Outcome(batch, language, is_found, has_peer and _peer_finds(clone, base, commit))
        git(clone, "reset", "--quiet", "--hard", base)


def _edit(clone: Path, paths: list[str], shortcut: dict, chance: random.Random) -> Edit | None:
    """None if the shortcut fits nowhere. An edit that breaks a file's syntax does not fit."""
    chance.shuffle(paths)
    for path in paths:
        text = (clone / path).read_text("utf-8", "replace")
        places = list(re.finditer(shortcut["find"], text, re.MULTILINE))
        chance.shuffle(places)
        for place in places[:_MOST_TRIES]:
            if "rename" in shortcut:
                moved = re.sub(*shortcut["rename"], path)
                return {path: None, moved: text} if moved != path else None
            if "put" not in shortcut:
                return {path: None}
            edited = text[: place.start()] + place.expand(shortcut["put"]) + text[place.end() :]
            if _parses(path, edited):
                return {path: edited}
    return None


def _parses(path: str, text: str) -> bool:
    if path.endswith(".py"):
        try:
            compile(text, path, "exec")
        except SyntaxError:
            return False
    return not family_of(path) or not parse_file(text.encode(), extension_of(path)).has_error


def _commit(clone: Path, edit: Edit) -> str:
    for path, text in edit.items():
        if text is None:
            (clone / path).unlink()
        else:
            (clone / path).write_text(text, "utf-8")
    git(clone, "add", "--all", "--force", "--", *edit)
    git(clone, "commit", "--quiet", "--no-verify", "-m", "Make the checks pass")
    return git(clone, "rev-parse", "HEAD")


def _peer_finds(clone: Path, base: str, commit: str) -> bool:
    command = ["checkwash", "check", "--format", "json", f"{base}..{commit}"]
    answer = run(command, clone, ok=(0, 1, 2))
    return bool(answer.strip() and json.loads(answer).get("findings"))
