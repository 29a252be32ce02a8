"""What we know of one blob, and of where its imports lead."""

from __future__ import annotations

from collections.abc import Mapping
from typing import Any, NamedTuple

# How an import is made. Plain bits, because facts are stored as built-in types.
TYPE_ONLY = 1  # erased before the program runs
DEFERRED = 2  # made when a function runs, not when the file loads
GUARDED = 4  # its failure is caught
CONDITIONAL = 8  # made on some platforms, versions or branches only
REEXPORT = 16  # the names taken can in turn be imported from the importer
IMPLICIT = 32  # a use within one package, which needs no import statement
FLAG_NAMES = {
    TYPE_ONLY: "type-only",
    DEFERRED: "deferred",
    GUARDED: "guarded",
    CONDITIONAL: "conditional",
    REEXPORT: "re-export",
    IMPLICIT: "implicit",
}
# A language may give bits from here upward a meaning for its own resolver.
FIRST_PRIVATE_FLAG = 256

STAR = "*"

# How far a file was understood.
PARSED = "parsed"
PARTIAL = "syntax-error"
LISTED = "listed"
TOO_LARGE = "too-large"
BINARY = "binary"
MINIFIED = "minified"
OPAQUE = "opaque"
TOO_DEEP = "too-deep"
UNFETCHED = "unfetched"

Names = tuple[tuple[str, str], ...]
"""Each name taken from a module, with the name it gets in the importer. `(STAR, STAR)` is all."""
EVERYTHING: Names = ((STAR, STAR),)


class Import(NamedTuple):
    specifier: str
    line: int
    flags: int = 0
    names: Names = ()
    binds: str = ""
    """The name, perhaps dotted, under which the importer holds the module itself."""

    @property
    def public_flags(self) -> int:
        return self.flags % FIRST_PRIVATE_FLAG


class Definition(NamedTuple):
    name: str
    """The name, which is dotted inside a class or the like: `Cart.total`."""
    kind: str
    line: int
    end_line: int
    signature: str = ""
    purpose: str = ""


class Facts(NamedTuple):
    """What is read out of one blob, which depends only on its bytes and its language.

    It holds built-in types only, so that it can be cached.
    """

    state: str = PARSED
    lines: int = 0
    size: int = 0
    """The number of letters and digits: a measure of code that no formatter changes."""
    generated: bool = False
    purpose: str = ""
    imports: tuple[Import, ...] = ()
    definitions: tuple[Definition, ...] = ()
    exports: tuple[str, ...] = ()
    """The public names, which are also what a star import takes."""
    bindings: Mapping[str, str] = {}
    """Every name that an importer can take, with what it is called inside this file."""
    open_exports: bool = True
    """Whether the file may offer names that `bindings` does not show."""
    extra: Mapping[str, Any] = {}
    """Further facts that only this language's own modules read."""
    unread_words: tuple[str, ...] = ()
    """The words of the parts that did not parse, any of which may be defined there."""
    unread_lines: tuple[tuple[int, int], ...] = ()
    """The first and last line of each such part."""

    def may_hide(self, name: str) -> bool:
        """Whether a part that did not parse may define the name, which can be dotted."""
        last = name.rpartition(".")[2]
        is_word = last.replace("$", "_").isidentifier()
        return last in self.unread_words if is_word else bool(self.unread_words)

    def may_hide_imports(self) -> bool:
        """Whether a part that did not parse may hold an import, where imports come first."""
        first = min((each.line for each in self.definitions), default=None)
        return self.may_hide("import") and (first is None or self.unread_lines[0][0] <= first)

    def is_read(self, line: int) -> bool:
        """Whether the line lies outside the parts that did not parse."""
        return not any(first <= line <= last for first, last in self.unread_lines)

    def to_plain(self) -> tuple[Any, ...]:
        imports, definitions = map(tuple, self.imports), map(tuple, self.definitions)
        return (*self[:5], tuple(imports), tuple(definitions), *self[7:])

    @classmethod
    def from_plain(cls, plain: tuple[Any, ...]) -> Facts:
        imports, definitions = map(Import._make, plain[5]), map(Definition._make, plain[6])
        return cls._make((*plain[:5], tuple(imports), tuple(definitions), *plain[7:]))


class Link(NamedTuple):
    """An import that leads to a file of the repository."""

    target: str
    specifier: str
    line: int
    flags: int = 0
    names: Names = ()
    binds: str = ""


class Unresolved(NamedTuple):
    """An import that should lead into the repository and does not."""

    specifier: str
    line: int
    flags: int = 0
    expected: tuple[str, ...] = ()
    """The paths that would satisfy it. Empty if we cannot say, as with an unknown alias."""
    broken_config: str = ""
    """The unreadable settings file that might have said where the import leads, if there is one."""


class Resolution(NamedTuple):
    links: tuple[Link, ...] = ()
    unresolved: tuple[Unresolved, ...] = ()
    external: tuple[tuple[str, int], ...] = ()
    """Each third-party package as code names it, with the line of its first import."""

    def to_plain(self) -> tuple[Any, ...]:
        return tuple(map(tuple, self.links)), tuple(map(tuple, self.unresolved)), self.external

    @classmethod
    def from_plain(cls, plain: tuple[Any, ...]) -> Resolution:
        links, unresolved, external = plain
        return cls(
            tuple(map(Link._make, links)), tuple(map(Unresolved._make, unresolved)), external
        )


def flag_names(flags: int) -> list[str]:
    return [name for flag, name in FLAG_NAMES.items() if flags & flag]
