"""Finds the definitions that a user means by a name."""

from __future__ import annotations

from collections.abc import Callable, Iterable, Sequence

from repotector.atlas.classify import GENERATED, VENDORED
from repotector.atlas.files import File
from repotector.git.grep import files_with_word
from repotector.languages.model.values import Symbol
from repotector.symbols.code import Code, extensions_of
from repotector.symbols.edits import Changed
from repotector.symbols.names import DEFINED, origin_of


def definitions_named(code: Code, name: str, paths: Sequence[str]) -> list[Changed]:
    """The definitions of this name, in `paths` if any are given.

    `Cart.total`, `total` and `shop.cart.Cart` all work.
    """
    atlas, word = code.atlas, name.rpartition(".")[2]
    if not word.isprintable() or not word:
        return []
    files = atlas.files(paths or files_with_word(atlas.repo, word, extensions_of()))
    atlas.load_facts(file.path for file in files)
    found = _best(name, files, code.definitions)
    offered = (_offered(code, name, file.path) for file in files)
    found = found or list(dict.fromkeys(filter(None, offered)))
    if not found:
        # Finding fields takes parsing, so only the files that could hold this one are read.
        owner = name.split(".")[-2:-1]
        files = [f for f in files if not owner or _best(owner[0], [f], code.definitions)]
        code.program.sources.load(file.path for file in files)
        found = _best(name, files, code.with_fields)
    return [_asked(code, symbol) for symbol in found]


def _best(name: str, files: list[File], names_in: Callable[[str], Iterable[str]]) -> list[Symbol]:
    word = name.rpartition(".")[2]
    ranks = {
        Symbol(file.path, defined): (fit, file.kind not in (GENERATED, VENDORED))
        for file in files
        for defined in names_in(file.path)
        if defined.endswith(word) and (fit := _fit(name, file.path, defined))
    }
    best = max(ranks.values(), default=None)
    return [symbol for symbol, rank in ranks.items() if rank == best]


def _asked(code: Code, symbol: Symbol) -> Changed:
    overloads = code.with_fields(symbol.path).get(symbol.name)
    return Changed(
        symbol, "", code.kind(symbol) or "variable", overloads[0].line if overloads else 1
    )


def _fit(name: str, path: str, defined: str) -> int:
    """2 for the definition's whole name, after any of its module's; 1 for a member's own name."""
    module = path.rpartition(".")[0].removesuffix("/__init__").replace("/", ".")
    package = module.rpartition(".")[0]
    if not any(f".{place}.{defined}".endswith(f".{name}") for place in (module, package)):
        return 0
    return 2 if len(name) >= len(defined) else 1


def _offered(code: Code, name: str, path: str) -> Symbol | None:
    """A name that a file offers may be an alias, or be defined elsewhere."""
    word = name.rpartition(".")[2]
    origin = origin_of(code.atlas, path, word)
    is_meant = origin.status == DEFINED and _fit(name, path, word)
    return Symbol(origin.path, origin.name) if is_meant else None
