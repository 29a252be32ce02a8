"""Rust's own imports: `mod x;`, and a file's `use` of its own crate or of another that is here."""

from __future__ import annotations

import re
import tomllib
from collections import defaultdict
from collections.abc import Iterator
from posixpath import dirname, join

from benchmarks.truth.own_imports.sources import OwnImport, Sources, bare_code

ENDINGS = (".rs",)
_VISIBILITY = r"(?:pub(?:\([^)]*\))? )?"
_ATTRIBUTES = r"((?:^#\[[^\]]*\]\s*)*)"
_ITEM = rf"(?m)^{_VISIBILITY}(?:async |unsafe |const )*(?:fn|struct|enum|trait|type) (\w+)"


def own_imports(sources: Sources) -> Iterator[OwnImport]:
    code = {path: bare_code(sources.text(path)) for path in sources.built(*ENDINGS)}
    libraries = _libraries(sources)
    homes = defaultdict(list)
    for path, text in code.items():
        for name in re.findall(_ITEM, text):
            homes[name].append(path)
    for path, text in code.items():
        for attributes, name in re.findall(rf"(?m){_ATTRIBUTES}^{_VISIBILITY}mod (\w+);", text):
            stems = (join(dirname(path), name), join(path.removesuffix(".rs"), name))
            files = sources.paths & {stem + end for stem in stems for end in (".rs", "/mod.rs")}
            is_needed = len(files) == 1 and not attributes
            if files or "path" in attributes:
                yield OwnImport(path, name, frozenset(), min(files) if is_needed else "")
        own_folder = max(filter(path.startswith, libraries.values()), key=len, default="")
        folders = libraries | {"crate": own_folder, "super": own_folder}
        for attributes, tree in re.findall(rf"(?m){_ATTRIBUTES}^{_VISIBILITY}use ([^;]+);", text):
            for specifier in _leaves(tree):
                first, *rest = specifier.split("::")
                defined = homes.get(rest[-1], []) if rest else []
                is_inline = bool(rest) and f"mod {rest[0]} {{" in text
                if first in folders and path not in defined and not is_inline:
                    is_needed = len(defined) == 1 and defined[0].startswith(folders[first])
                    needed = ((defined[0], rest[-1]),) if is_needed and not attributes else ()
                    yield OwnImport(path, specifier, frozenset(), "", needed)


def _libraries(sources: Sources) -> dict[str, str]:
    """The folder of each library, by the name that code gives it."""
    libraries = {}
    for path in sources.built("Cargo.toml"):
        manifest = tomllib.loads(sources.text(path))
        name = manifest.get("lib", {}).get("name") or manifest.get("package", {}).get("name")
        if name and ("lib" in manifest or join(dirname(path), "src/lib.rs") in sources.paths):
            libraries[name.replace("-", "_")] = join(dirname(path), "")
    return libraries


def _leaves(tree: str) -> Iterator[str]:
    """`a::{b, c::*}` is `a::b` and `a::c`."""
    prefixes, path = [""], ""
    for token in re.findall(r"[{},]|[^{},\s]+", re.sub(r"\sas\s+\w+", "", tree) + ","):
        if token not in "{},":
            path += token
            continue
        if token == "{":
            prefixes.append(prefixes[-1] + path)
        elif path:
            yield (prefixes[-1] + path).removesuffix("::*").removesuffix("::self")
        if token == "}":
            prefixes.pop()
        path = ""
