"""The names that a file uses, each with its lines.

A use is a chain of words as written, always joined by dots: `tax.Rate`, `Cart.empty`. A member of
something that has no name in the file's scope starts with a dot: `.total`. The captures:

    @word        a word that may name something
    @skip        no word inside is a use
    @unsure      a word inside may mean what we cannot see, so that its absence proves nothing
    @scope       where the locals inside it end
    @local       a local name, from the end of its `@binder` or else in its whole scope
    @parameter   a local name in the `body` of its scope only
"""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Iterable, Iterator
from typing import TYPE_CHECKING, NamedTuple

from repotector.languages.facts import Facts
from repotector.languages.outline import Outline
from repotector.languages.spans import Spans

if TYPE_CHECKING:
    from tree_sitter import Node

ROOT = "^"
"""The first word of a chain that is written from the top: `::Cart` in Ruby, `\\Cart` in PHP."""


class Use(NamedTuple):
    chain: str
    line: int
    start: int
    is_sure: bool


def read_uses(outline: Outline, separator: str = ".", member_mark: str = ".") -> list[Use]:
    """The names that a file uses.

    `separator` joins the words of a chain, and `member_mark` leads to a member of an object.
    """
    bound = [node for captures in outline.locals for node in captures["local"]]
    skipped = Spans.of(
        (*outline.nodes["skip"], *outline.nodes["parameter"], *outline.names, *bound)
    )
    unsure = Spans.of(outline.nodes["unsure"])
    shadows = _shadows(outline)
    uses = []
    for words, node, is_member in _chains(outline, separator.encode(), member_mark.encode()):
        start = node.start_byte
        if start in skipped:
            continue
        # Where paths have a separator of their own, no local can start one.
        may_be_local = not is_member and (separator == "." or len(words) == 1)
        if may_be_local and start in shadows.get(words[0], ()):
            words, is_member = words[1:], True
        if words:
            chain = b".".join(words).decode("utf-8", "replace")
            chain = chain.replace("::", ".").replace("\\", ".")
            if is_member:
                chain = f".{chain}"
            elif chain.startswith("."):
                chain = ROOT + chain
            uses.append(Use(chain, node.start_point[0] + 1, start, start not in unsure))
    return uses


def stored(uses: Iterable[Use]) -> dict[str, object]:
    """For `Facts.extra`: the lines of each chain, and the chains that have no sure use."""
    lines: defaultdict[str, dict[int, None]] = defaultdict(dict)
    sure = set()
    for use in uses:
        lines[use.chain][use.line] = None
        if use.is_sure:
            sure.add(use.chain)
    return {
        "uses": {chain: tuple(found) for chain, found in lines.items()},
        "unsure": tuple(chain for chain in lines if chain not in sure),
    }


def uses_of(facts: Facts) -> dict[str, tuple[int, ...]]:
    uses: dict[str, tuple[int, ...]] = facts.extra.get("uses", {})
    return uses


def members_used(facts: Facts) -> dict[str, int]:
    """Each word that follows a dot, with that dot, and its first line."""
    members: dict[str, int] = {}
    for chain, lines in uses_of(facts).items():
        for word in chain.split(".")[1:]:
            members.setdefault(f".{word}", lines[0])
    return members


def _chains(
    outline: Outline, separator: bytes, member_mark: bytes
) -> Iterator[tuple[list[bytes], Node, bool]]:
    """Runs of words with nothing but the separator between them."""
    source = outline.source
    comments = sorted((node.byte_range for node in outline.nodes["comment"]), reverse=True)
    words: list[bytes] = []
    first, is_member, previous_end = outline.root, False, 0
    for node in sorted(outline.nodes["word"], key=lambda node: (node.start_byte, -node.end_byte)):
        start, end = node.byte_range
        if start < previous_end or start == end:
            continue
        code_start, pieces = previous_end, []
        while comments and comments[-1][1] <= start:
            comment_start, comment_end = comments.pop()
            pieces.append(source[code_start:comment_start])
            code_start = max(code_start, comment_end)
        gap = source[code_start:start].strip()
        if pieces:
            gap = b"".join((*pieces, gap)).strip()
        word = source[start:end]
        if gap == separator and words:
            words.append(word)
        else:
            if words:
                yield words, first, is_member
            words, first = [word], node
            is_member = gap.endswith((separator, member_mark)) and not gap.endswith(b"..")
        previous_end = end
    if words:
        yield words, first, is_member


def _shadows(outline: Outline) -> dict[bytes, Spans]:
    """For each local name, the stretches in which it hides any other."""
    scopes = sorted(outline.nodes["scope"], key=lambda node: (-node.start_byte, node.end_byte))
    declared = [(node, None, True) for node in outline.nodes["parameter"]] + [
        (node, captures.get("binder"), False)
        for captures in outline.locals
        for node in captures["local"]
    ]
    shadows = defaultdict(list)
    around: list[Node] = []
    for node, binder, is_parameter in sorted(declared, key=lambda each: each[0].start_byte):
        while scopes and scopes[-1].start_byte <= node.start_byte:
            around.append(scopes.pop())
        while around and around[-1].end_byte <= node.start_byte:
            around.pop()
        scope = around[-1] if around else None
        if scope and is_parameter:
            scope = scope.child_by_field_name("body")
        if scope:
            start = binder[0].end_byte if binder else scope.start_byte
            shadows[node.text or b""].append((start, scope.end_byte))
    return {name: Spans(stretches) for name, stretches in shadows.items()}
