"""Whether an import that lost its link leads nowhere, by the rules of its language.

A resolver also makes no link for the standard library, for the importer's own definitions and for
what it cannot follow. None of those is a fault.
"""

from __future__ import annotations

import sys
from collections.abc import Callable, Iterator

from repotector.languages.facts import PARSED, STAR, Facts, Import, Link, Resolution
from repotector.languages.registry import family_of
from repotector.languages.source_tree import SourceTree
from repotector.languages.uses import uses_of

# The separator of the names that code can write in full, with no import statement.
_FULL_NAME_SEPARATORS = {"java": ".", "rust": "::"}


def mentions(path: str, facts: Facts, specifier: str) -> Iterator[Import]:
    """The statements that import `specifier`, or else the first place that spells it in full."""
    statements = [each for each in facts.imports if each.specifier == specifier]
    if family_of(path) == "rust":
        statements += _module_declarations(facts, specifier)
    yield from statements
    separator = _FULL_NAME_SEPARATORS.get(family_of(path))
    if statements or not separator or separator not in specifier or not specifier[0].islower():
        return
    start = specifier.replace(separator, ".") + "."
    uses = (lines[0] for chain, lines in uses_of(facts).items() if f"{chain}.".startswith(start))
    if line := min(uses, default=0):
        yield Import(specifier, line)


def leads_nowhere(
    before: SourceTree, now: SourceTree, path: str, found: Import, old: Link, resolved: Resolution
) -> bool:
    """Whether `found`, which has no link now and had `old` before, needs what is not there."""
    if any(each.specifier == found.specifier for each in resolved.unresolved):
        return True
    family = family_of(path)
    if family == "rust":
        facts = now.facts(path)
        if facts and found in _module_declarations(facts, found.specifier):
            return not now.is_file(old.target)
        return _names_lost_crate(before, now, path, found)
    if family in _RULES:
        return _RULES[family](now, found, old, resolved)
    is_outside = found.specifier.startswith(".") or library_of(found.specifier, resolved)
    return bool(is_outside) and not now.is_file(old.target)


def library_of(specifier: str, resolved: Resolution) -> str:
    """The third-party package that the resolver now takes the import for, if any."""
    names = (name for name, _ in resolved.external if specifier.startswith(name))
    whole = (name for name in names if specifier[len(name) : len(name) + 1] in "./:\\")
    return max(whole, key=len, default="")


def _in_python(now: SourceTree, found: Import, old: Link, resolved: Resolution) -> bool:
    if found.specifier.partition(".")[0] in sys.stdlib_module_names:
        return False
    # A folder without an `__init__.py` can still be imported, but offers no names.
    folder = old.target.rpartition(".")[0].removesuffix("/__init__")
    if not now.is_file(old.target) and now.is_folder(folder):
        return any(name != STAR for name, _ in old.names)
    is_partly_linked = any(link.specifier == found.specifier for link in resolved.links)
    is_outside = found.specifier.startswith(".") or library_of(found.specifier, resolved)
    return is_partly_linked or bool(is_outside)


def _in_javascript(now: SourceTree, found: Import, old: Link, resolved: Resolution) -> bool:
    from repotector.languages.javascript.conventions import NODE_BUILTINS

    if found.specifier.startswith("/"):
        return not now.is_file(old.target)  # Only the server knows which folder is its root.
    return found.specifier.partition("/")[0] not in NODE_BUILTINS


def _in_go(now: SourceTree, found: Import, old: Link, resolved: Resolution) -> bool:
    """Always true.

    Go takes any unknown path without a dot for the standard library, and then fails.
    """
    return True


def _in_java(now: SourceTree, found: Import, old: Link, resolved: Resolution) -> bool:
    facts = now.facts(old.target)
    if facts is not None and facts.state != PARSED:
        return False
    if found.binds or found.names:
        return bool(library_of(found.specifier, resolved))
    from repotector.languages.namespaces import index, jvm

    # A full name may lack a link only because a member of the file hides its first word.
    words = found.specifier.split(".")
    package = jvm.package_of(words)
    asked = jvm.JvmResolver.family, ".".join(package)
    return any(not now.memo(index.meaning, *asked, name) for name in words[len(package) :][:1])


def _module_declarations(facts: Facts, name: str) -> list[Import]:
    """An import for each `mod name;`.

    Under a `cfg`, the resolver cannot tell that its file is needed.
    """
    from repotector.languages.rust.syntax import Module

    modules = facts.extra.get("modules", {}).items()
    homes = (inline for inline, row in modules if name in Module._make(row).files)
    full_names = {f"{inline}.{name}".lstrip(".") for inline in homes}
    declared = (each for each in facts.definitions if each.kind == "module")
    return [Import(name, each.line) for each in declared if each.name in full_names]


def _names_lost_crate(before: SourceTree, now: SourceTree, path: str, found: Import) -> bool:
    """Whether the path starts with a crate of this repository that is no longer a dependency.

    Paths within a crate are left to the resolver.
    """
    from repotector.languages.rust import crates

    name = found.specifier.removeprefix("::").partition("::")[0]
    earlier, later = (
        tree.memo(crates.dependencies, tree.memo(crates.package_of, path))[0].get(name)
        for tree in (before, now)
    )
    facts = now.facts(path)
    is_own = facts is not None and any(each.name == name for each in facts.definitions)
    return bool(earlier) and not later and not is_own and now.memo(crates.is_in_crate, path)


_RULES: dict[str, Callable[[SourceTree, Import, Link, Resolution], bool]] = {
    "python": _in_python,
    "javascript": _in_javascript,
    "go": _in_go,
    "java": _in_java,
}
