"""Turns the atlas of one snapshot into that of another, at a cost that follows the difference.

A first build is the same update, from the empty snapshot.
"""

from __future__ import annotations

import hashlib
from collections import Counter, defaultdict

from repotector.atlas.atlas import Atlas
from repotector.atlas.classify import BINARY_EXTENSIONS, classify
from repotector.atlas.files import SUBMODULE_STATE, SYMLINK_STATE, File
from repotector.atlas.probing import CONTENT, EXISTS, IS_FOLDER, ProbingTree
from repotector.atlas.tables import CHILDREN, FILE, IMPORTERS, NAMED, RESOLUTION, SUMMARY
from repotector.base.files import is_own_path
from repotector.base.paths import folder_of, follow
from repotector.base.text import decode_path, encode_path
from repotector.git.snapshot import SUBMODULE, SYMLINK, Changes, Entry, read_blob
from repotector.languages import facts as state
from repotector.languages.facts import Facts, Link, Resolution
from repotector.languages.registry import CODE, extension_of, family_of, language_of

_NOTHING = Resolution()
_SPECIAL_STATES = {SYMLINK: SYMLINK_STATE, SUBMODULE: SUBMODULE_STATE}
_WHOLLY_SEEN = (state.PARSED, state.LISTED, state.MINIFIED, *_SPECIAL_STATES.values())


def update(atlas: Atlas, changes: Changes) -> set[str]:
    """Apply `changes` to the tables of `atlas`. Returns every path that was looked at again."""
    return _Update(atlas).apply({p: change for p, change in changes.items() if not is_own_path(p)})


class _Update:
    def __init__(self, atlas: Atlas) -> None:
        self._atlas = atlas
        self._tables = atlas.tables
        self._questions: set[str] = set()
        self._census = Counter(atlas.census)
        self._gaps = dict(atlas.gaps)
        self._library_steps: Counter[tuple[str, str]] = Counter()
        self._importers: defaultdict[str, dict[str, int | None]] = defaultdict(dict)

    def apply(self, changes: Changes) -> set[str]:
        atlas, tables = self._atlas, self._tables
        is_first = tables.get(SUMMARY + "snapshot") is None
        tables.preload(table + path for path in changes for table in (FILE, RESOLUTION))
        self._add_to_checksum(changes)
        for path, (_, new) in changes.items():
            self._replace_file(path, new and File(path, new.oid, new.mode, "", "", "", 0, 0, ""))
        added = [path for path, (old, _) in changes.items() if old is None]
        removed = [path for path, (_, new) in changes.items() if new is None]
        self._list(added, removed)
        atlas.blobs.places.update((new.oid, path) for path, (_, new) in changes.items() if new)

        tree = ProbingTree(atlas, tables)
        outdated = set(changes)
        if not is_first:
            atlas.load_facts(changes)
            self._questions.update(CONTENT + path for path in changes)
            self._questions.update(EXISTS + path for path in (*added, *removed))
            outdated |= tree.outdated_files(self._questions)
            tables.preload(table + path for path in outdated for table in (FILE, RESOLUTION))
        with atlas.parsing(in_order := sorted(outdated)):
            for path in in_order:
                self._describe(tree, path)
        self._link_importers()
        self._count_libraries()
        tables.changed[SUMMARY + "snapshot"] = atlas.snapshot.to_plain()
        tables.changed[SUMMARY + "census"] = dict(sorted((+self._census).items()))
        tables.changed[SUMMARY + "gaps"] = dict(sorted(self._gaps.items()))
        return outdated

    def _add_to_checksum(self, changes: Changes) -> None:
        """Update the atlas's checksum.

        It is a sum of hashes, so the order of changes does not matter.
        """
        checksum = self._tables.get(SUMMARY + "checksum") or 0
        for path, (old, new) in changes.items():
            checksum += _entry_hash(path, new) - _entry_hash(path, old)
        self._tables.changed[SUMMARY + "checksum"] = checksum % 2**256

    def _replace_file(self, path: str, file: File | None) -> None:
        old = self._atlas.file(path)
        for counted, step in ((old, -1), (file, 1)):
            if counted and counted.kind:
                self._census[counted.language, counted.kind] += step
        if file != old:
            self._tables.changed[FILE + path] = file and tuple(file)

    def _list(self, added: list[str], removed: list[str]) -> None:
        """Keep the listings of folders and of names in step with the files."""
        edits: defaultdict[str, dict[str, bool]] = defaultdict(dict)
        for paths, is_present in ((removed, False), (added, True)):
            for path in paths:
                folder, _, name = path.rpartition("/")
                edits[NAMED + name][path] = is_present
                edits[f"{NAMED}*.{extension_of(name)}"][path] = is_present
                edits[CHILDREN + folder][name] = is_present
        # Deepest first, as a folder that appears or empties is an edit to the one above it.
        while edits:
            deepest = max(key.count("/") + (key != CHILDREN) for key in edits)
            level = [key for key in edits if key.count("/") + (key != CHILDREN) == deepest]
            self._tables.preload(level)
            for key in level:
                appeared_or_emptied = self._edit_listing(key, edits.pop(key))
                if appeared_or_emptied and key[0] == CHILDREN:
                    self._questions.add(IS_FOLDER + key[1:])
                    above, _, name = key[1:].rpartition("/")
                    if name:
                        exists = self._tables.get(key) or self._tables.get(FILE + key[1:])
                        edits[CHILDREN + above][name] = bool(exists)

    def _edit_listing(self, key: str, edits: dict[str, bool]) -> bool:
        old = self._tables.get(key) or ()
        kept = [name for name in old if name not in edits]
        new = tuple(sorted(kept + [name for name, is_present in edits.items() if is_present]))
        self._tables.changed[key] = new or None
        self._questions.add(key)
        return bool(old) != bool(new)

    def _describe(self, tree: ProbingTree, path: str) -> None:
        self._gaps.pop(path, None)
        file = self._atlas.file(path)
        if file is None:
            self._set_resolution(path, _NOTHING)
            return
        tree.asker = RESOLUTION + path
        language = None if file.mode in _SPECIAL_STATES else language_of(path)
        facts = self._atlas.facts(path)
        kind = classify(tree, path, language, facts)
        resolution = self._link_target(tree, file) if file.mode == SYMLINK else _NOTHING
        if facts and language and language.module and facts.state in (state.PARSED, state.PARTIAL):
            resolution = language.support().resolve(path, facts, tree)
        self._set_resolution(path, resolution)

        facts = facts or Facts(self._unread_state(file))
        name = language.name if language else ""
        measures = facts.state, facts.lines, facts.size, facts.purpose
        self._replace_file(path, File(path, file.oid, file.mode, name, kind, *measures))
        is_unread = language and language.role == CODE and facts.state not in _WHOLLY_SEEN
        if is_unread or resolution.unresolved:
            self._gaps[path] = (facts.state if is_unread else "", len(resolution.unresolved))

    def _unread_state(self, file: File) -> str:
        if file.oid in self._atlas.repo.unfetched:
            return state.UNFETCHED
        is_binary = extension_of(file.path) in BINARY_EXTENSIONS
        return _SPECIAL_STATES.get(file.mode, state.BINARY if is_binary else state.LISTED)

    def _link_target(self, tree: ProbingTree, link: File) -> Resolution:
        """The resolution of a symbolic link to code, which counts as importing its target."""
        atlas, language = self._atlas, language_of(link.path)
        if not language or language.role != CODE or link.oid in atlas.repo.unfetched:
            return _NOTHING
        written = decode_path(read_blob(atlas.repo, atlas.snapshot, link.oid))
        target = None if written.startswith("/") else follow(folder_of(link.path), written)
        if target is None or target == link.path or not tree.is_file(target):
            return _NOTHING
        return Resolution((Link(target, written, 1),))

    def _set_resolution(self, path: str, resolution: Resolution) -> None:
        old = self._atlas.resolution(path)
        if resolution == old:
            return
        self._tables.changed[RESOLUTION + path] = (
            None if resolution == _NOTHING else resolution.to_plain()
        )
        for counted, step in ((old, -1), (resolution, 1)):
            for library, _ in counted.external:
                self._library_steps[family_of(path), library] += step
        before, after = _flags_by_target(old), _flags_by_target(resolution)
        for target in before.keys() | after.keys():
            if before.get(target) != after.get(target):
                self._importers[target][path] = after.get(target)

    def _count_libraries(self) -> None:
        if any(self._library_steps.values()):
            counts = Counter(self._atlas.libraries) + self._library_steps
            self._tables.changed[SUMMARY + "libraries"] = dict(sorted(counts.items()))

    def _link_importers(self) -> None:
        self._tables.preload(IMPORTERS + target for target in self._importers)
        for target, edits in self._importers.items():
            merged = {**self._atlas.importers(target), **edits}
            kept = {path: flags for path, flags in sorted(merged.items()) if flags is not None}
            self._tables.changed[IMPORTERS + target] = kept or None


def _entry_hash(path: str, entry: Entry | None) -> int:
    if entry is None:
        return 0
    described = f"{path}\0{entry.oid}\0{_SPECIAL_STATES.get(entry.mode, '')}"
    return int.from_bytes(hashlib.sha256(encode_path(described)).digest())


def _flags_by_target(resolution: Resolution) -> dict[str, int]:
    """For each target, the flags that all imports of it share.

    An edge is type-only, for example, only if every import behind it is.
    """
    flags: dict[str, int] = {}
    for link in resolution.links:
        flags[link.target] = flags.get(link.target, link.flags) & link.flags
    return flags
