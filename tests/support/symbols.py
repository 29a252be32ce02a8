"""Tables of small changes, judged in process. The files exist only in memory."""

import textwrap
from typing import NamedTuple

from repotector.atlas.store import AtlasStore
from repotector.gates.baseline import Baseline
from repotector.gates.gate import Policy, gate_names
from repotector.gates.judge import judge
from repotector.git.repository import Repository
from repotector.git.snapshot import REGULAR, Change, Entry, Snapshot
from repotector.intent.intent import compile_intent
from repotector.languages.model.focus import on_words
from repotector.languages.model.values import Symbol
from repotector.symbols.checking import is_named
from repotector.symbols.program import Program
from repotector.symbols.spellings import mentions_of
from repotector.symbols.users import Use, is_built_by_name, sort_uses

_GATES = ("broken-references", "broken-imports")


class Case(NamedTuple):
    """`change` is laid over `before`. So is `theirs`, if given, and the two are then merged.

    A change maps a path to its new text, to None to delete it, or to `(old, new)` to replace text.
    An expected finding reads `path:line rule subject`, after `warn ` if it is only a warning.
    """

    before: dict
    change: dict
    expected: tuple | list = ()
    theirs: dict | None = None


def changed(files, change):
    files = dict(files)
    for path, content in change.items():
        if content is None:
            del files[path]
        elif isinstance(content, tuple):
            assert content[0] in files[path], f"{path} lacks {content[0]!r}"
            files[path] = files[path].replace(*content)
        else:
            files[path] = textwrap.dedent(content).removeprefix("\n")
    return files


class Bench:
    """The `bench` fixture. Its one empty repository only lends git's hashing and a cache folder."""

    def __init__(self, folder):
        self._repo = Repository.discover(str(folder))
        self._store = AtlasStore(self._repo)
        self._empty = self._store.atlas(Snapshot(None))
        intent = compile_intent(b'{"domain": "shop"}', self._repo.location.cache_dir)
        self._policy = Policy(intent, Baseline())

    def close(self):
        self._store.close()
        self._repo.close()

    def verdict(self, case):
        base = changed({}, case.before)
        after = changed(base, case.change)
        parents = [base]
        if case.theirs is not None:
            parents, after = [after, changed(base, case.theirs)], changed(after, case.theirs)
        others = [name for name in gate_names() if name not in _GATES]
        snapshots = list(map(self._snapshot, parents))
        return judge(self._store, self._atlas(after), snapshots, self._policy, without=others)

    def check(self, case):
        verdict = self.verdict(case)
        assert not verdict.unsure
        kinds = ("", verdict.regressions), ("warn ", verdict.warnings)
        found = {
            f"{kind}{each.path}:{each.line} {each.rule} {each.subject}": each.message
            for kind, findings in kinds
            for each in findings
        }
        assert sorted(found) == sorted(case.expected), found

    def program(self, files):
        return Program(self._atlas(changed({}, files)))

    def users(self, files, path, name):
        """The `path:line` of each use, under `certain`, `through_base` and `guessed`."""
        program, symbol = self.program(files), Symbol(path, name)
        owner = [Symbol(path, name.rpartition(".")[0])] if is_built_by_name(program, symbol) else []
        words, paths = mentions_of(program, [symbol, *owner])
        models = program.sources.models(dict.fromkeys(sorted(paths), on_words(words)))
        every = (Use(file, each) for file in models for each in models[file].references)
        named = [use for use in every if is_named(use.reference, words)]
        users = sort_uses(program, [symbol], named)[symbol]
        return {
            kind: sorted({f"{use.path}:{use.reference.line}" for use in uses})
            for kind, uses in users._asdict().items()
            if uses
        }

    def _atlas(self, files):
        return self._store.derive(self._empty, self._snapshot(files))

    def _snapshot(self, files):
        ids = {path: self._repo.object_id(text.encode()) for path, text in files.items()}
        changes = {path: Change(None, Entry(REGULAR, oid)) for path, oid in ids.items()}
        return Snapshot(None, changes, {ids[path]: text.encode() for path, text in files.items()})
