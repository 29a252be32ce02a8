"""What a search answers with."""

from __future__ import annotations

from typing import Any, NamedTuple

from repotector.base.text import (
    count,
    cut_line,
    fitting,
    one_line,
    show_path,
)

_BUDGET = 6000


class Hit(NamedTuple):
    kind: str
    """`file`, `section`, `route`, or the kind of a definition."""
    path: str
    line: int
    symbol: str = ""
    signature: str = ""
    purpose: str = ""
    anchor: str = ""
    also: tuple[tuple[str, int], ...] = ()
    """Other symbols of the file that match by name, with their lines."""

    @property
    def reference(self) -> str:
        """The reference that `atlas-query` takes to return the text of this hit."""
        return f"{self.path}#{self.anchor}" if self.anchor else f"{self.path}:{self.line}"

    def text(self) -> str:
        owner = self.symbol.rpartition(".")[0] if self.signature else ""
        label = (self.signature or self.symbol) + (f" (in {owner})" if owner else "")
        first = f"{show_path(self.reference)}  {one_line(label, 160)}".rstrip()
        also = ", ".join(f"{one_line(name, 60)}:{line}" for name, line in self.also)
        below = one_line(self.purpose, 160), also and f"also here: {also}"
        return "\n    ".join([first, *filter(None, below)])

    def data(self) -> dict[str, Any]:
        keys = ("path", "line", "symbol", "kind", "signature", "purpose", "reference")
        also = [{"symbol": name, "line": line} for name, line in self.also]
        return {key: getattr(self, key) for key in keys} | {"also": also}


class Found(NamedTuple):
    hits: list[Hit]
    matching_files: int
    incomplete: list[str]
    has_more: bool
    """Whether a higher limit would give more."""

    def text(self) -> str:
        rows = fitting([hit.text() for hit in self.hits], _BUDGET)
        if rows:
            files = count(self.matching_files, "matching file")
            more = " (raise the limit for more)" if self.has_more else ""
            if len(rows) < len(self.hits):
                more = f" (--json has all {len(self.hits)})"
            headline = f"{count(len(rows), 'hit')}, best first, from {files}{more}:"
        else:
            headline = "No hits. It may still exist under other words, so try a synonym."
        return "\n".join([headline, *rows, *(f"incomplete: {each}" for each in self.incomplete)])

    def data(self) -> dict[str, Any]:
        return {
            "hits": [hit.data() for hit in self.hits],
            "matchingFiles": self.matching_files,
            "incomplete": self.incomplete,
        }


class Excerpt(NamedTuple):
    hit: Hit
    lines: list[str]

    def text(self) -> str:
        shown = fitting(self.lines, _BUDGET)
        last = self.hit.line + len(self.lines) - 1
        headline = f"{show_path(self.hit.path)}, lines {self.hit.line} to {last}:"
        lines = [headline, *(f"> {line}".rstrip() for line in shown)]
        lines += cut_line(len(shown), len(self.lines), "lines", "the file has the rest")
        return "\n".join(lines)

    def data(self) -> dict[str, Any]:
        return {"hits": [self.hit.data()], "text": "\n".join(self.lines)}
