"""Whether many imports of the repository's own packages lead nowhere.

A resolver that misreads a layout takes those packages for libraries, and reports no gap. So this
checks its work by other means: a much imported library should not have its code in the repository.
"""

from __future__ import annotations

from collections import Counter, defaultdict
from collections.abc import Collection
from functools import cached_property
from posixpath import basename

from repotector.atlas.atlas import Atlas
from repotector.atlas.classify import GENERATED, SOURCE, TEST, VENDORED
from repotector.base.paths import ancestors, folder_of, join
from repotector.base.text import count, some
from repotector.languages.registry import CODE, LANGUAGES, family_of

ADVICE = "name the source roots, aliases and workspaces in the project's manifests"

# Imports are "many" in this share of a language's files, or in this number whatever the share.
_FEWEST_FILES, _SHARE, _ALWAYS_MANY = 3, 0.05, 100
_SOURCE_ROOTS = ("src", "lib")


def lost_own_imports(atlas: Atlas, families: Collection[str] = ()) -> list[str]:
    """A sentence for each language in which many of the repository's own imports lead nowhere.

    If `families` is empty, all languages are checked.
    """
    lost: defaultdict[str, Counter[str]] = defaultdict(Counter)
    files = _files_by_family(atlas)
    folders = _Folders(atlas)
    for (family, library), importers in atlas.libraries.items():
        is_wanted = not families or family in families
        if is_wanted and files[family] and folders.hold(family, library):
            lost[family][library] = importers
    unresolved = [path for path, (_, number) in atlas.gaps.items() if number]
    kinds = atlas.kinds(unresolved)
    for path, resolution in atlas.resolutions(unresolved).items():
        is_wanted = not families or family_of(path) in families
        if is_wanted and kinds[path] not in (GENERATED, VENDORED):
            lost[family_of(path)][resolution.unresolved[0].specifier] += 1
    return [
        f"many imports of this repository's own {family} code lead nowhere "
        f"({total:,} in {count(files[family], 'file')}): "
        + some([name for name, _ in names.most_common()], 3)
        for family, names in sorted(lost.items())
        if (total := names.total()) >= min(max(_FEWEST_FILES, _SHARE * files[family]), _ALWAYS_MANY)
    ]


def _files_by_family(atlas: Atlas) -> Counter[str]:
    families = {each.name: each.module for each in LANGUAGES if each.role == CODE}
    files: Counter[str] = Counter()
    for (language, kind), number in atlas.census.items():
        if kind in (SOURCE, TEST) and families.get(language):
            files[families[language]] += number
    return files


class _Folders:
    """The folders that hold each language's code, by their last name."""

    def __init__(self, atlas: Atlas) -> None:
        self._atlas = atlas
        self._by_family: dict[str, dict[str, dict[str, str]]] = {}

    def hold(self, family: str, library: str) -> bool:
        """Whether a folder has the library's name, while no manifest says that the library is
        installed."""
        if family == "go":
            return self._is_undeclared_module(library)
        tail = library.replace(".", "/").replace("-", "_").lower()
        if family == "javascript":
            tail = basename(library).replace("-", "_")
        namesakes = self._index(family).get(basename(tail), {})
        return any(
            self._is_package(family, library, folder, sample)
            for folder, sample in namesakes.items()
            if f"/{folder}".replace("-", "_").lower().endswith(f"/{tail}")
        )

    def _index(self, family: str) -> dict[str, dict[str, str]]:
        """By name, each folder with one of the files in or below it."""
        if family not in self._by_family:
            extensions = " ".join(each.extensions for each in LANGUAGES if each.module == family)
            paths = (path for each in extensions.split() for path in self._atlas.named(f"*.{each}"))
            index = self._by_family[family] = {}
            for start, path in {folder_of(path): path for path in paths}.items():
                for folder in ancestors(start):
                    named = index.setdefault(basename(folder).replace("-", "_").lower(), {})
                    if folder in named:
                        break
                    named[folder] = path
        return self._by_family[family]

    def _is_package(self, family: str, library: str, folder: str, sample: str) -> bool:
        atlas, above = self._atlas, folder_of(folder)
        if atlas.kinds([sample])[sample] != SOURCE:
            return False
        if family == "javascript" and (manifest := atlas.text(join(folder, "package.json"))):
            return f'"{library}"' in manifest.partition('"name"')[2].partition(",")[0]
        if family == "rust":
            return atlas.file(join(folder, "Cargo.toml")) is not None
        if family == "python" and basename(above) not in _SOURCE_ROOTS:
            if any(atlas.file(join(each, "__init__.py")) for each in ancestors(above) if each):
                return False  # `shop/backends/redis/` is `shop.backends.redis`, and not `redis`.
        elif family != "python":
            root = list(ancestors(folder))[1 if family == "javascript" else library.count(".") + 1]
            if basename(root) not in ("", family, "java", *_SOURCE_ROOTS):
                return False
        return not self._is_declared(family, library, folder)

    def _is_declared(self, family: str, library: str, folder: str) -> bool:
        from repotector.atlas.declared import declared_around, supplies

        declared = declared_around(self._atlas, folder, family)
        return any(supplies(manifest, each, library) for manifest, each in declared)

    def _is_undeclared_module(self, library: str) -> bool:
        """Go must require every library, so a module that no `go.mod` names was meant as ours.

        Without any `go.mod`, a library's path still starts with a host, which has a dot.
        """
        if not self._go_mod_words:
            return "." not in library.partition("/")[0]
        return library not in self._go_mod_words

    @cached_property
    def _go_mod_words(self) -> set[str]:
        texts = (self._atlas.text(path) or "" for path in self._atlas.named("go.mod"))
        return {word.strip('"') for text in texts for word in text.split()}
