"""The own imports of JavaScript and TypeScript: relative, aliased, or of a package that is here."""

from __future__ import annotations

import re
from collections import defaultdict
from collections.abc import Iterator
from posixpath import basename, dirname, join, normpath

from benchmarks.truth.own_imports.sources import OwnImport, Sources

ENDINGS = (".ts", ".tsx", ".mts", ".js", ".jsx", ".mjs", ".cjs", ".vue", ".svelte")
_STATEMENT = r"""(?m)^[ \t]*(?:import|export)\s+(?:([\w\s{},*$]*?)\bfrom\s*)?["']([^"'\n]+)["']"""
_CALL = r"""(?<![\w.])(?:import|require)\(\s*["']([^"'\n]+)["']"""
_STRING_COMMENT_OR_TEMPLATE = (
    r"""(?s)("(?:\\.|[^"\\\n])*+"|'(?:\\.|[^'\\\n])*+')|//[^\n]*|/\*.*?\*/|`(?:\\.|[^`\\])*+`"""
)
_DECLARATION = r"(?m)^export (?:async |abstract )?(?:const|function|class|type|interface|enum) "
_ALIAS = r"(?:~~?|@@?)/|[$#](?=.*/)"
_MANIFESTS = ("package.json", "deno.json", "deno.jsonc")


def own_imports(sources: Sources) -> Iterator[OwnImport]:
    tails, names = _by_tail(sources), _own_names(sources)
    for path in sources.built(*ENDINGS):
        code = re.sub(_STRING_COMMENT_OR_TEMPLATE, r"\1", sources.text(path))
        calls = [(None, specifier) for specifier in re.findall(_CALL, code)]
        for clause, specifier in re.findall(_STATEMENT, code) + calls:
            files = _files(tails, path, specifier.partition("?")[0])
            taken = re.findall(r"[{,]\s*(?:type )?(\w+)", clause or "")
            if len(files) == 1 and clause is not None:
                needed = _defined(sources, files, taken)
                yield OwnImport(path, specifier, frozenset(files), files[0], needed)
            elif files:
                yield OwnImport(path, specifier, frozenset(files))
            elif name := next(filter(f"{specifier}/".startswith, names), ""):
                inside = [p for p in sources.built(".ts", ".tsx") if p.startswith(names[name])]
                needed = _defined(sources, inside, taken)
                yield OwnImport(path, specifier, frozenset(), "", needed)


def _defined(sources: Sources, files: list[str], names: list[str]) -> tuple[tuple[str, str], ...]:
    """Those of `names` that exactly one of the files declares, each with that file."""
    homes = defaultdict(set)
    for file in files if names else ():
        for name in re.findall(_DECLARATION + r"(\w+)", sources.text(file)):
            homes[name].add(file)
    return tuple((*homes[name], name) for name in names if len(homes[name]) == 1)


def _files(tails: dict[str, list[str]], path: str, specifier: str) -> list[str]:
    if specifier.startswith("."):
        tail = normpath(join("/", dirname(path), specifier))
    elif alias := re.match(_ALIAS, specifier):
        tail = specifier[alias.end() :]
    else:
        return []
    found = tails.get(tail) or tails.get(re.sub(r"\.m?jsx?$", "", tail), [])
    return [file for file in found if file != path]


def _by_tail(sources: Sources) -> dict[str, list[str]]:
    """The files that each end of a path may mean. A whole path starts with a slash."""
    tails = defaultdict(list)
    for path in sorted(sources.paths):
        stem = re.sub(r"(\.d)?\.(m?[jt]sx?|cjs)$", "", path)
        for spelling in {path, stem, re.sub(r"/index$", "", stem)}:
            words = spelling.split("/")
            for tail in (f"/{spelling}", *("/".join(words[n:]) for n in range(len(words)))):
                tails[tail].append(path)
    return tails


def _own_names(sources: Sources) -> dict[str, str]:
    """The folder of each package, and of each alias of one file, by its name and a slash."""
    names = {}
    for path in sources.built(".json", ".jsonc"):
        folder, text = dirname(path), sources.text(path)
        if basename(path).startswith("tsconfig"):
            for name, target in re.findall(r'"([@\w][\w/-]*)":\s*\[\s*"([^"]+\.tsx?)"', text):
                if (file := normpath(join(folder, target))) in sources.paths and "/" in name:
                    names[f"{name}/"] = join(dirname(file), "")
        elif basename(path) in _MANIFESTS and re.search(r'"(main|module|exports|types)"', text):
            for name in re.findall(r'(?m)^(?:\t| {2}| {4})"name":\s*"([^"]+)"', text)[:1]:
                names[f"{name}/"] = join(folder, "")
    return names
