"""Where a file mentions each name, for the languages whose facts leave that out to stay cheap.

A mention is a chain of words, as in `uses.py`: `tax.rate` starts with a name of the file's top
level, and `.total` is a member of anything else.
"""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Callable, Iterable, Iterator, Mapping
from importlib import import_module
from typing import TYPE_CHECKING, NamedTuple

from repotector.base.text import normalised
from repotector.languages.registry import language_for_extension

if TYPE_CHECKING:
    from tree_sitter import Node

READ_ON_DEMAND = ("javascript",)
"""The language modules that have a `mentions` module."""

SELF = "<self>"
"""The first word of a member of the enclosing class."""

_DEEPEST = 100
_WORD_BYTES = bytes(
    byte if byte > 127 or chr(byte).isalnum() or chr(byte) in "_$" else 32 for byte in range(256)
)


def words_in(data: bytes | None, _variant: str) -> bytes:
    """Each word of a blob between spaces: a quick way to rule a file out without parsing it."""
    words = normalised(data or b"").translate(_WORD_BYTES).split()
    # A query names a field inside a longer word, as in `price__gt`.
    words += [part for word in words if b"__" in word for part in word.split(b"__")]
    return b" %s " % b" ".join(dict.fromkeys(words))


def mentions_in(data: bytes | None, extension: str) -> str:
    """The names that a blob mentions, as the table that `Mentions` reads."""
    language = language_for_extension(extension)
    module = import_module(f"repotector.languages.{language.module}.mentions")
    reader: Reader = module.read(normalised(data or b""), language.grammar)
    return reader.table()


def imported_at(line: int, name: str) -> str:
    """The first word for a name that an import inside a function binds."""
    return f"<{line}>{name}"


class Mention(NamedTuple):
    chain: str
    line: int
    runs: bool
    """False where the name is only a type, is only passed on, or is in a script's main block."""


class Mentions:
    """The names that one file mentions, with their lines.

    They are held as one string with a row for each chain, so that hundreds of files load and are
    searched quickly.
    """

    def __init__(self, table: str) -> None:
        self._table = table

    @classmethod
    def of(cls, lines_by_chain: Mapping[str, Iterable[int]]) -> Mentions:
        return cls(_table({(chain, True): lines for chain, lines in lines_by_chain.items()}))

    def starting(self, spelling: str) -> list[Mention]:
        return list(self._rows_with(f"\n{spelling}."))

    def of_member(self, name: str) -> list[Mention]:
        return list(self._rows_with(f".{name}."))

    def __iter__(self) -> Iterator[Mention]:
        return self._rows_with(". ")

    def _rows_with(self, text: str) -> Iterator[Mention]:
        table, end = self._table, 0
        while (found := table.find(text, end)) >= 0:
            end = table.index("\n", found + 1)
            chain, runs, *lines = table[table.rindex("\n", 0, found + 1) + 1 : end].split(" ")
            yield from (Mention(chain[:-1], int(line), runs == "1") for line in lines)


def _table(rows: Mapping[tuple[str, bool], Iterable[int]]) -> str:
    written = (
        f"{chain}. {runs:d} {' '.join(map(str, lines))}\n"
        for (chain, runs), lines in rows.items()
        if chain.isprintable() and " " not in chain
    )
    return "\n" + "".join(written)


class Scope:
    def __init__(self, parent: Scope | None, *, is_class: bool = False) -> None:
        # Past the limit a scope sees no outer locals, so its names count as the file's.
        self.parent: Scope | None = parent.top if parent and parent.depth >= _DEEPEST else parent
        self.top: Scope = parent.top if parent else self
        self.depth: int = parent.depth + 1 if parent else 0
        self.is_class = is_class
        self.function: Scope = self
        """The scope that gets a declaration that ignores blocks, such as `var`."""
        self.bound: dict[str, int] = {}
        """Each name with the line that first binds it."""
        self.imported: defaultdict[str, list[int]] = defaultdict(list)
        self.globals: set[str] = set()

    def block(self) -> Scope:
        inner = Scope(self)
        inner.function = self.function
        return inner

    def meanings(self, name: str, line: int) -> list[str]:
        """The first words of the chains that `name` starts here."""
        scope = self
        while scope.parent is not None and name not in scope.globals:
            if name in scope.imported:
                return [imported_at(each, name) for each in scope.imported[name]]
            if name in scope.bound:
                if not scope.is_class:
                    return [SELF if name in ("self", "cls") else ""]
                # Its methods do not see a class's names, and its body only once they are set.
                if scope is self and scope.bound[name] < line:
                    return [f"{SELF}.{name}"]
            scope = scope.parent
        return [name]


Handler = Callable[["Node", Scope, bool], None]


class Reader:
    """Walks a tree. A method `on_KIND(node, scope, runs)` takes over the nodes of that kind."""

    def __init__(self, root: Node) -> None:
        self._found: list[tuple[Scope, str, str, int, bool]] = []
        self._pending: list[tuple[Node, Scope, bool]] = [(root, Scope(None), True)]

    def visit(self, nodes: Iterable[Node | None], scope: Scope, runs: bool) -> None:
        self._pending += [(node, scope, runs) for node in nodes if node is not None]

    def mention(self, words: list[str], node: Node, scope: Scope, runs: bool) -> None:
        """Note a mention of a chain of words.

        An empty first word stands for a value with no name.
        """
        rest = ".".join(("", *words[1:]))
        self._found.append((scope, words[0], rest, node.end_point[0] + 1, runs))

    def bind(self, name: str, node: Node, scope: Scope) -> None:
        line = node.start_point[0] + 1
        scope.bound[name] = min(line, scope.bound.get(name, line))

    def table(self) -> str:
        handlers: dict[str, Handler] = {
            name[3:]: getattr(self, name) for name in dir(self) if name.startswith("on_")
        }
        pending = self._pending
        while pending:
            node, scope, runs = pending.pop()
            if handler := handlers.get(node.type):
                handler(node, scope, runs)
            elif node.named_child_count:
                pending += [(child, scope, runs) for child in node.named_children]
        rows: defaultdict[tuple[str, bool], set[int]] = defaultdict(set)
        for scope, head, rest, line, runs in self._found:
            for meaning in scope.meanings(head, line):
                if rest or meaning not in ("", SELF):
                    rows[meaning + rest, runs].add(line)
        return _table({key: sorted(lines) for key, lines in rows.items()})
