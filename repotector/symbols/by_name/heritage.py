"""Whether a class extends one from outside the repository, which may call any of its methods."""

from __future__ import annotations

import re

from repotector.languages.registry import family_of
from repotector.symbols.by_name.code import Code, Symbol
from repotector.symbols.names import DEFINED, origin_of

_BASES = {"python": r"^[^(]*\((.*)\)", "javascript": r"\b(?:extends|implements)\s(.*)"}
# These call nothing by name.
_INERT = frozenset("object ABC Generic Protocol NamedTuple TypedDict Enum Exception Error".split())


def extends_a_library(code: Code, symbol: Symbol) -> bool:
    """True also where we cannot tell, as in languages whose types fit interfaces unannounced."""
    pattern = _BASES.get(family_of(symbol.path))
    lineage = [symbol]
    for path, name in lineage:
        classes = code.definitions(path).get(name)
        if pattern is None or not classes or classes[0].kind not in ("class", "interface"):
            return True
        listed = re.search(
            pattern, re.sub(r"\[.*?\]+|<.*?>+|\w+\s*=\s*[\w.]+", "", classes[0].signature)
        )
        for base in re.findall(r"[\w$.]+", listed[1] if listed else ""):
            if base != "implements" and base.rpartition(".")[2] not in _INERT:
                parent = _defined(code, path, base)
                if parent is None:
                    return True
                if parent not in lineage:
                    lineage.append(parent)
    return False


def _defined(code: Code, path: str, chain: str) -> Symbol | None:
    if code.defines(path, chain):
        return Symbol(path, chain)
    holder, _, last = chain.rpartition(".")
    for link in code.atlas.resolution(path).links:
        names = [name for name, local in link.names if local == chain]
        for name in [last] if holder and holder == link.binds else names:
            origin = origin_of(code.atlas, link.target, name)
            return Symbol(origin.path, origin.name) if origin.status == DEFINED else None
    return None
