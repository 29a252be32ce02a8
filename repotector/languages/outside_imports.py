"""The imports of a file that may mean third-party packages, by the names that manifests supply."""

from __future__ import annotations

from repotector.languages.facts import CONDITIONAL, EVERYTHING, Facts, Import, Resolution

_RUST_ROOTS = frozenset("std core alloc crate self super proc_macro test".split())


def outside_imports(family: str, facts: Facts, resolution: Resolution) -> list[Import]:
    """Each import that may be of a third-party package, with that package's name as its
    specifier. A name may be repeated."""
    if family == "rust":
        return _rust(facts, resolution)
    found = []
    for name, line in resolution.external:
        starts = f"{name}.", f"{name}/"
        own = [each for each in facts.imports if f"{each.specifier}/".startswith(starts)]
        # Only its whole path tells which Go module or Java artifact an import is from.
        is_by_path = family in ("go", "java")
        found += [each if is_by_path else each._replace(specifier=name) for each in own]
        found += [] if own else [Import(name, line)]
    return found


def _rust(facts: Facts, resolution: Resolution) -> list[Import]:
    """The imports whose first word is not ours. Rust's resolver knows only declared crates."""
    ours = {*_RUST_ROOTS, *(each.name.rpartition(".")[2] for each in facts.definitions)}
    ours.update(_crate(link.specifier) for link in resolution.links)
    ours.update(each.binds for each in facts.imports if each.binds != each.specifier.lstrip(":"))
    uses = [Import(_crate(each.specifier), each.line) for each in facts.imports]
    for _, chain, line, _ in facts.extra.get("paths", ()):
        if "." in chain and chain not in facts.extra["unsure"]:
            uses.append(Import(chain.partition(".")[0], line))
    uses += (Import(*each) for each in facts.extra.get("macro_roots", {}).items())
    # A glob may bring in a module of any name.
    globs = (each for each in facts.imports if each.names == EVERYTHING)
    flags = CONDITIONAL if any(each.specifier != "super" for each in globs) else 0
    outside = (each for each in uses if each.specifier not in ours and each.specifier.islower())
    return [each._replace(flags=flags) for each in outside]


def _crate(specifier: str) -> str:
    return specifier.lstrip(":").partition("::")[0]
