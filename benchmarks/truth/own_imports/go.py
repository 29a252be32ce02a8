"""Go's own imports: those that start with the name of a module that is here."""

from __future__ import annotations

import re
from collections import defaultdict
from collections.abc import Iterator
from posixpath import dirname, join

from benchmarks.truth.own_imports.sources import OwnImport, Sources, bare_code

ENDINGS = (".go",)
_IMPORTS = r"(?ms)^import \(.*?^\)|^import [^(\n]+"


def own_imports(sources: Sources) -> Iterator[OwnImport]:
    packages = _packages(sources)
    for path in sources.built(*ENDINGS):
        text = sources.text(path)
        imports = "\n".join(re.findall(_IMPORTS, re.split(r"(?m)^(?:func|var|const) ", text)[0]))
        # Go's tools pass over such folders, and a build tag may leave a file out.
        is_built = not re.search(r"(^|/)[_.]", path) and "//go:build" not in text
        for alias, specifier in re.findall(r'(?m)^(?:import)?\s*(\w*) ?"([^"]+)"', imports):
            if files := packages.get(specifier):
                needed = _used(sources, files, alias, bare_code(text)) if is_built else ()
                needed_file = needed[0][0] if needed else ""
                yield OwnImport(path, specifier, frozenset(files), needed_file, needed)


def _packages(sources: Sources) -> dict[str, list[str]]:
    """The files of each package, by its import path."""
    modules = {
        join(dirname(path), ""): name
        for path in sources.built("go.mod")
        for name in re.findall(r"(?m)^module\s+(\S+)", sources.text(path))
    }
    packages = defaultdict(list)
    for path in sources.built(*ENDINGS):
        home = max(filter(path.startswith, modules), key=len, default=None)
        if home is not None and not path.endswith("_test.go"):
            packages[dirname(join(modules[home], path.removeprefix(home)))].append(path)
    return packages


def _used(sources: Sources, files: list[str], alias: str, code: str) -> tuple[tuple[str, str], ...]:
    """The functions and types that `code` takes from a package, and that only one file defines."""
    homes = defaultdict(set)
    for file in files:
        text = sources.text(file)
        alias = alias or re.findall(r"(?m)^package (\w+)", text)[0]
        for name in re.findall(r"(?m)^(?:func|type) ([A-Z]\w*)", text):
            homes[name].add(file)
    used = sorted(set(re.findall(rf"(?<![\w.]){alias}\.(\w+)", code)))
    return tuple((*homes[name], name) for name in used if len(homes[name]) == 1)
