"""Finds the definitions that a user means by a name."""

from __future__ import annotations

from collections.abc import Iterator, Sequence

from repotector.atlas.classify import GENERATED, VENDORED
from repotector.atlas.impact.changes import Changed
from repotector.atlas.impact.code import Code, Symbol
from repotector.atlas.names import DEFINED, origin_of
from repotector.git.grep import files_with_word
from repotector.languages.registry import LANGUAGES


def definitions_named(code: Code, name: str, paths: Sequence[str]) -> list[Changed]:
    """In `paths` if any are given. `Cart.total`, `total` and `shop.cart.Cart` all work."""
    atlas = code.atlas
    files = list(paths)
    if not files:
        extensions = (e for each in LANGUAGES if each.module for e in each.extensions.split())
        files = files_with_word(atlas.repo, name.rpartition(".")[2], extensions)
    atlas.load_facts(files)
    ranked = [
        (rank, Changed(Symbol(file.path, each.name), "", each.kind, each.line))
        for file in atlas.files(files)
        for each in code.definitions(file.path)
        if (fit := _fit(name, file.path, each.name))
        for rank in [(fit, file.kind not in (GENERATED, VENDORED))]
    ]
    best = max((rank for rank, _ in ranked), default=None)
    found = [each for rank, each in ranked if rank == best] or _exported(code, name, files)
    return list({each.symbol: each for each in reversed(list(found))}.values())[::-1]


def _fit(name: str, path: str, defined: str) -> int:
    """2 for the definition's whole name, after any of its module's; 1 for a member's own name."""
    module = path.rpartition(".")[0].removesuffix("/__init__").replace("/", ".")
    package = module.rpartition(".")[0]
    if not any(f".{place}.{defined}".endswith(f".{name}") for place in (module, package)):
        return 0
    return 2 if len(name) >= len(defined) else 1


def _exported(code: Code, name: str, files: list[str]) -> Iterator[Changed]:
    """A name that these files offer may be an alias, or be defined elsewhere."""
    qualifier, _, last = name.rpartition(".")
    for path in files:
        origin = origin_of(code.atlas, path, last)
        if origin.status == DEFINED and (not qualifier or _fit(name, path, last)):
            lines = [
                (e.kind, e.line) for e in code.definitions(origin.path) if e.name == origin.name
            ]
            yield Changed(Symbol(origin.path, origin.name), "", *(lines or [("variable", 1)])[0])
