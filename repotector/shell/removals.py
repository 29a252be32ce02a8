"""Which existing files a program other than git deletes or replaces whole."""

from __future__ import annotations

import os
from collections.abc import Callable, Iterator

from repotector.base.hints import NamedTuple
from repotector.shell import effects
from repotector.shell.programs import Run
from repotector.shell.words import UNKNOWN, glob_matches

_REMOVERS = ("rm", "unlink", "shred", "truncate")
_DEEP_REMOVERS = ("rimraf", "trash", "trash-put")
_COPIERS = ("mv", "cp", "install", "ln", "rsync")
_OUTPUT_OPTIONS = {"curl": ("o", "--output"), "wget": ("O", "--output-document")}
_MOST_MATCHES = 5000


class Removal(NamedTuple):
    file: str
    """An existing file or folder, as an absolute path."""
    takes: Callable[[str], bool] | None = None
    """Whether a file goes, given its path from that folder. None if all do."""


def removals_by_program(runs: list[Run]) -> dict[str, list[Removal]]:
    """What each program of a line deletes or replaces. A word that is computed names nothing.

    A file that is replaced by something made from it, as in `sed … a > b; mv b a`, is only edited.
    """
    found: dict[str, list[Removal]] = {}
    origins: dict[str, set[str]] = {}
    read: set[str] = set()
    for run in (each for each in runs if not each.computed_folder):
        is_fed = run.previous and run.previous.simple.is_piped
        read = {*(read if is_fed else ()), *map(run.file, (*run.inputs, *run.operands))}
        edited = {origin for file in read for origin in origins.get(file, ())}
        emptied = (file for word in run.truncated for file in _existing(run, word))
        for program, each in (
            *((">", Removal(os.path.realpath(file))) for file in emptied if os.path.isfile(file)),
            *((run.program, each) for each in _removals(run)),
        ):
            if each.file not in edited or program in _REMOVERS:
                found.setdefault(program, []).append(each)
        written = effects.writes(run)
        origins |= {
            file: read - {file} for file in (written[-1:] if run.program == "mv" else written)
        }
    return found


def _removals(run: Run) -> Iterator[Removal]:
    for word in _outputs(run):
        yield from (Removal(file) for file in _existing(run, word) if os.path.isfile(file))
    if run.program in _REMOVERS or run.program in _DEEP_REMOVERS:
        yield from _removed(run)
    elif run.program in _COPIERS:
        yield from _replaced(run)
    elif run.program == "find" and effects.may_write_elsewhere(run, None):
        yield from _found(run, is_output_removed=False)


def _existing(run: Run, word: str) -> list[str]:
    if not word or UNKNOWN in word or word.startswith("/dev/"):
        return []
    if os.path.lexists(file := run.file(word)):
        return [os.path.realpath(file) if word.endswith(("/", "/.")) else file]
    matches = glob_matches(word, run.folder, _MOST_MATCHES)
    return [run.file(each) for each in matches]


def _outputs(run: Run) -> list[str]:
    if run.program == "tee" and not run.has("a", "--append"):
        return run.operands
    if run.program == "dd":
        return [word[3:] for word in run.arguments if word.startswith("of=")]
    if run.program in _OUTPUT_OPTIONS:
        return [run.value(*_OUTPUT_OPTIONS[run.program])]
    return []


def _removed(run: Run) -> Iterator[Removal]:
    is_deep = run.program in _DEEP_REMOVERS or run.has("rR", "--recursive")
    for word in run.operands:
        files = _existing(run, word)
        yield from (Removal(file) for file in files if is_deep or not os.path.isdir(file))
    lister = run.lister if UNKNOWN in run.operands else None
    if lister and lister.program == "find":
        yield from _found(lister, is_output_removed=True)
    elif lister and lister.arguments[:1] == ["ls-files"] and not lister.has("i", "--ignored"):
        for word in lister.operands[1:] or ["."]:
            yield from map(Removal, _existing(lister, word))
    elif lister and lister.program == "ls":
        for word in lister.operands or ["*"]:
            yield from (Removal(each) for each in _existing(lister, word) if os.path.isfile(each))


def _replaced(run: Run) -> Iterator[Removal]:
    if run.has("n", "--no-clobber", "--dry-run", "--backup", "--ignore-existing"):
        return
    if run.program == "ln" and not run.has("f", "--force"):
        return
    sources, target = effects.sources_and_target(run)
    for source in (
        each for word in sources if run.program == "mv" for each in _existing(run, word)
    ):
        # Git loses track of a worktree that is moved this way.
        if target == "/dev/null" or os.path.isfile(os.path.join(source, ".git")):
            yield Removal(source)
    for place in _existing(run, target):
        for word in sources:
            has_contents_only = word.endswith("/." if run.program != "rsync" else ("/", "/."))
            for source in _existing(run, word) or [run.file(word)]:
                is_inside = os.path.isdir(place) and not (has_contents_only or run.has("T"))
                file = os.path.join(place, os.path.basename(source)) if is_inside else place
                yield from _copied_over(run, source, file)


def _copied_over(run: Run, source: str, file: str) -> Iterator[Removal]:
    if os.path.isfile(file):
        yield Removal(file)
    elif os.path.isdir(file) and run.program in ("cp", "rsync"):
        if not run.has("", "--delete"):
            yield Removal(file, lambda below: os.path.lexists(os.path.join(source, below)))
        else:
            yield Removal(file)


def _found(run: Run, *, is_output_removed: bool) -> Iterator[Removal]:
    from functools import partial

    from repotector.shell.finding import Search

    search = Search(run, is_output_removed=is_output_removed)
    for start in search.starts if search.removes_anything else ():
        for folder in _existing(run, start):
            yield Removal(folder, partial(search.removes, start, folder))
