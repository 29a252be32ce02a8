"""What a blast radius starts from: the files, definitions and dependencies that change."""

from __future__ import annotations

from collections.abc import Collection, Sequence

from repotector.atlas.atlas import Atlas
from repotector.atlas.blast import still_expecting
from repotector.atlas.stack import stack_of
from repotector.base.errors import RepotectorError, did_you_mean
from repotector.base.files import is_own_path
from repotector.base.text import count, one_line, show_path, some
from repotector.git.snapshot import Snapshot
from repotector.impact.libraries import Library, changed_libraries
from repotector.languages.dependencies import ecosystem_of
from repotector.languages.model.values import Symbol
from repotector.languages.registry import family_of
from repotector.symbols.code import Code
from repotector.symbols.edits import ADDED, REMOVED, Changed, file_changes
from repotector.symbols.lookup import definitions_named
from repotector.workspace.workspace import Workspace

# A change wider than this is a migration or a reformat, for which a list of uses is no help.
_MOST_FILES, _MOST_DEFINITIONS = 200, 300


class Subject:
    def __init__(
        self, workspace: Workspace, snapshot: Snapshot, paths: Sequence[str], symbol: str
    ) -> None:
        self._workspace = workspace
        self._snapshot = snapshot
        self.code = Code(workspace.atlas)
        self._restored: dict[frozenset[str], Code] = {frozenset(): self.code}
        self.touched = [path for path in snapshot.changes if not is_own_path(path)]
        self.definitions: list[Changed] = []
        self.libraries: list[Library] = []
        self.incomplete: list[str] = []
        self.whole: set[str] = set()
        """The files in which anything may differ, and not just `definitions`."""
        path, colon, name = symbol.partition(":")
        if colon and family_of(path):
            paths, symbol = [path], name.lstrip(":")
        self.files = self._named_files(paths) if paths else self.touched
        changes = snapshot.changes
        self.deleted = {path for path in self.files if path in changes and not changes[path].new}
        self.edited = {p for p in self.files if p in changes and changes[p].old and family_of(p)}
        """The code among `files` that had another version before the work."""
        self.stranded = self._stranded()
        """The importers that the atlas has no edge for: of deleted files, and of libraries."""
        if symbol:
            self._look_up(symbol.replace("::", ".").removesuffix("()"), self.files if paths else [])
        else:
            self._read_changes(self.files)
            self._read_manifests()

    def restored(self, paths: Collection[str]) -> Code:
        """The code with these files as they were before the work."""
        key, snapshot = frozenset(paths), self._snapshot
        if key not in self._restored:
            kept = {path: change for path, change in snapshot.changes.items() if path not in key}
            atlas = self._workspace.atlases.derive(self.code.atlas, snapshot._replace(changes=kept))
            self._restored[key] = Code(atlas)
        return self._restored[key]

    def _named_files(self, given: Sequence[str]) -> list[str]:
        files: dict[str, None] = {}
        for path in map(self._workspace.relative, given):
            inside = [each for each in self.touched if each.startswith(f"{path}/")]
            files.update(dict.fromkeys([*self.code.atlas.paths_under(path), *inside] or [path]))
        return list(files)

    def _stranded(self) -> set[str]:
        atlas = self.code.atlas
        absent = set(self.files).difference(file.path for file in atlas.files(self.files))
        stranded = still_expecting(atlas, absent)
        if deleted := absent & self.deleted:
            # The importer of a deleted file may now pass for the user of a library of that name.
            importers = self.restored(deleted).atlas.importers_of(deleted).values()
            stranded.update(file.path for each in importers for file in atlas.files(each))
        if unknown := sorted(absent - deleted):
            if not stranded and len(unknown) == len(self.files):
                raise not_found(atlas, unknown[0])
            self.incomplete.append(f"not in the repository, or ignored by git: {some(unknown)}")
        return stranded

    def _read_changes(self, files: list[str]) -> None:
        edited = sorted(self.edited.intersection(files))
        self.whole = set(files)
        if len(edited) > _MOST_FILES:
            many = count(len(edited), "changed file")
            self.incomplete.append(f"{many} are too many to compare by definition; name some")
            return
        for path in edited:
            found = file_changes(self.restored(self.edited), self.code, path)
            self.definitions += found.definitions
            if not found.is_whole:
                self.whole.remove(path)
        self.definitions.sort(key=lambda each: (each.gravity, each.symbol.path, each.line))
        if rest := self.definitions[_MOST_DEFINITIONS:]:
            self.incomplete.append(f"{count(len(rest), 'more changed definition')} not traced")
            self.whole.update(each.symbol.path for each in rest)
            del self.definitions[_MOST_DEFINITIONS:]

    def _look_up(self, symbol: str, among: list[str]) -> None:
        """Take the definitions with this name as the subject.

        The diff is read too, since it says how a definition changed and knows the removed ones.
        """
        found = definitions_named(self.code, symbol, among)
        before = self.restored(self.edited)
        if spellers := before.spelling(self.edited, symbol.rpartition(".")[2]):
            former = definitions_named(before, symbol, spellers)
            gone = [e._replace(how=REMOVED) for e in former if not self._still_has(e.symbol)]
            self._read_changes(sorted({each.symbol.path for each in former}))
            known = {each.symbol: each for each in self.definitions if each.how != ADDED}
            found = [known.get(each.symbol, each) for each in (*gone, *found)]
        if not found:
            raise _no_such_symbol(self.code, symbol, among)
        self.definitions, self.whole = found[:_MOST_DEFINITIONS], set()
        self.files = sorted({each.symbol.path for each in self.definitions})
        self.edited.intersection_update(self.files)
        self.stranded = self._stranded()
        if len(found) > _MOST_DEFINITIONS:
            self.incomplete.append(f"{len(found):,} definitions have this name; name a file")

    def _still_has(self, symbol: Symbol) -> bool:
        return symbol.name in self.code.with_fields(symbol.path)

    def _read_manifests(self) -> None:
        """Add the dependencies that changed in manifests.

        A manifest that is named but unchanged stands for all its dependencies.
        """
        changes = self._snapshot.changes
        for path in self.files:
            if ecosystem := ecosystem_of(path):
                before = self.restored([path]).text(path) if path in changes else ""
                try:
                    self.libraries += changed_libraries(self.code, path, ecosystem, before)
                except ValueError:
                    self.incomplete.append(f"{show_path(path)} does not parse")
        self.stranded.update(path for each in self.libraries for path in each.importers)
        if unseen := [one_line(each.name, 60) for each in self.libraries if not each.importers]:
            self.incomplete.append(
                f"no import was found of {some(unseen)}: a tool, or imported by another name"
            )


def not_found(atlas: Atlas, path: str) -> RepotectorError:
    folder, _, name = path.rpartition("/")
    nearby = [f"{folder}/{child}".lstrip("/") for child in atlas.children(folder)]
    known = map(show_path, [*atlas.named(name)[:50], *nearby[:500]])
    hint = did_you_mean(path, known, "name a file or a folder, or ask for a definition as a symbol")
    return RepotectorError(f"{show_path(path)} is not in the repository, or git ignores it", hint)


def _no_such_symbol(code: Code, symbol: str, among: list[str]) -> RepotectorError:
    names = [name for path in among[:50] for name in code.definitions(path)]
    place = f" in {some(among)}" if among else ""
    lite = stack_of(code.atlas).lite_languages
    unread = f"definitions are not read in {some(lite, 5)}; " if lite else ""
    hint = did_you_mean(symbol, names, f"{unread}`repotector find-existing` searches by words")
    owner = symbol.rpartition(".")[0]
    if any(code.kind(each.symbol) == "class" for each in definitions_named(code, owner, among)):
        hint = f"if {one_line(owner)} inherits it, ask for the parent's"
    return RepotectorError(f'no definition named "{one_line(symbol)}" was found{place}', hint)
