"""A part is what we add to one file. It can put itself in and take itself out, as pure text."""

from __future__ import annotations

import re
from collections.abc import Mapping
from typing import NamedTuple, Protocol, TypeVar

EmptyPlaces = Mapping[str, str]
"""The places that were there, but empty, before a part filled them, each with its exact text.

Nothing else is lost by adding a part. The key "" stands for the whole file.
"""


_Found = TypeVar("_Found")
_MOST_COPIES = 20


def limit_copies(copies: list[_Found]) -> list[_Found]:
    """Return `copies`, or raise if there are too many. Removing each costs a pass over its file."""
    if len(copies) > _MOST_COPIES:
        raise ValueError(f"it holds over {_MOST_COPIES} copies of our lines")
    return copies


class Part(Protocol):
    """What Repotector adds to one file.

    The methods raise ValueError, with the reason, for a text that is not safe to edit.
    """

    @property
    def path(self) -> str: ...

    @property
    def snippet(self) -> str:
        """The text that a person would paste to add this part by hand."""

    def add(self, text: str) -> str:
        """`text` with the part present once, and up to date. An absent file is ""."""

    def remove(self, text: str, empty_places: EmptyPlaces) -> str:
        """`text` without the part. "" if nothing of the user's is left."""

    def empty_places(self, text: str) -> EmptyPlaces: ...


class Markers(NamedTuple):
    begin: str
    end: str
    prefix: str
    """How the opening marker starts in every release."""

    def around(self, body: str) -> str:
        return f"{self.begin}\n{body}\n{self.end}"

    def spans(self, text: str) -> list[tuple[int, int]]:
        """Where our blocks are. A marker counts only on a line of its own."""
        either = f"({re.escape(self.prefix)}[^\r\n]*+)|{re.escape(self.end)}"
        found = list(re.finditer(f"(?m)(?:^|(?<=^\ufeff))[ \t]*(?:{either})(?=[ \t]*\r?$)", text))
        if [bool(marker[1]) for marker in found] != [True, False] * (len(found) // 2):
            raise ValueError("its Repotector markers do not pair up")
        return limit_copies(
            [(a.start(), b.end()) for a, b in zip(found[::2], found[1::2], strict=True)]
        )


MARKDOWN = Markers(
    "<!-- REPOTECTOR:BEGIN managed block: edits inside it are lost -->",
    "<!-- REPOTECTOR:END -->",
    "<!-- REPOTECTOR:BEGIN",
)
HASH = Markers("# repotector: begin", "# repotector: end", "# repotector: begin")


def newline_of(text: str) -> str:
    """The line end to write. After a last lone CR, a plain LF would merge with it."""
    return "\r\n" if "\r\n" in text or text.endswith("\r") else "\n"


class Block(NamedTuple):
    """Marked lines at the end of a text file, after a blank line."""

    path: str
    body: str
    markers: Markers = MARKDOWN

    @property
    def snippet(self) -> str:
        return self.markers.around(self.body)

    def add(self, text: str) -> str:
        newline = newline_of(text)
        block = self.snippet.replace("\n", newline)
        if spans := self.markers.spans(text):
            start, end = spans[0]
            return text[:start] + block + self.remove(text[end:], {})
        if not text:
            return block + newline
        # A file that had no last line end still has none, which lets removal restore it.
        return text + newline + (block + newline if text.endswith("\n") else newline + block)

    def remove(self, text: str, empty_places: EmptyPlaces) -> str:
        for start, end in reversed(self.markers.spans(text)):
            before, after = text[:start], text[end:]
            gap = r"(?<=\n)\r?\n\Z" if after else r"(\r?\n){1,2}\Z"
            text = re.sub(gap, "", before) + re.sub(r"\A\r?\n", "", after)
        return text

    def empty_places(self, text: str) -> EmptyPlaces:
        return {} if text else {"": ""}


class Page(NamedTuple):
    """A Markdown file that bears our name: front matter, and a block."""

    path: str
    front_matter: str
    body: str

    @property
    def snippet(self) -> str:
        return self.add("").rstrip()

    def add(self, text: str) -> str:
        return Block(self.path, self.body).add(text or f"---\n{self.front_matter}\n---\n")

    def remove(self, text: str, empty_places: EmptyPlaces) -> str:
        rest = Block(self.path, self.body).remove(text, empty_places)
        is_bare = rest != text and re.fullmatch(r"---\r?\n([^:\n]*:.*\n)*---\s*", rest)
        return "" if is_bare else rest

    def empty_places(self, text: str) -> EmptyPlaces:
        return {}


class OwnFile(NamedTuple):
    """A whole file of ours."""

    path: str
    snippet: str

    def add(self, text: str) -> str:
        return self.snippet.replace("\n", newline_of(text))

    def remove(self, text: str, empty_places: EmptyPlaces) -> str:
        return ""

    def empty_places(self, text: str) -> EmptyPlaces:
        return {}
