"""Where code in any language requests a route by its path, whole or after a base URL."""

from __future__ import annotations

import re
from collections.abc import Iterator, Sequence
from functools import lru_cache
from typing import NamedTuple

from repotector.atlas.atlas import Atlas
from repotector.atlas.classify import GENERATED, VENDORED
from repotector.git.grep import lines_with
from repotector.surface.route import Route, shape

_HOLE = "\0"
_PLACEHOLDER = r"\$\{[^{}]*\}|\{\{?[^{}/]{0,80}\}\}?|%(?:\(\w+\))?[sdv]|<[\w:]+>"
_JOINED_BETWEEN = r"""["'`]\s*\+[^"'`+]{1,80}\+\s*["'`]"""
_JOINED_BEFORE, _JOINED_AFTER = r"""(?<=[\w)\]])\s*\+\s*f?["'`]""", r"""(?<=/)["'`]\s*\+"""
_ADDRESS = r"""(?:^|(?<=["'`\s=(]))(?:\w+://[^/\s"'`]+)?([\w.~:@/\0-]{1,300})"""
# A client that was made with a base URL is given only the rest of a path.
_SENDS = r"(?i)(?:get|post|put|patch|delete|fetch|request|api)\w*(?:<[^()]*>)?\(\s*f?.$"
_LONGEST_LINE = 2000


class Caller(NamedTuple):
    path: str
    line: int
    route: str


class Address(NamedTuple):
    """A path as a client writes it."""

    steps: tuple[str, ...]
    is_rooted: bool
    """Whether it starts with a slash or a base URL, and so may be a route's whole path."""
    may_have_base: bool

    @property
    def known_steps(self) -> tuple[str, ...]:
        """Its steps, should all that the code computes be empty."""
        return tuple(filter(None, (step.replace(_HOLE, "") for step in self.steps)))

    def is_whole(self, route: tuple[str, ...]) -> bool:
        return self.is_rooted and _fits(self.steps, route)

    def is_end(self, route: tuple[str, ...]) -> bool:
        """Whether it is the route's path without some first steps, which a base URL supplies."""
        end = route[-len(self.steps) :]
        return any(map(_is_word, end)) and _fits(self.steps, end)

    def may_request(self, route: tuple[str, ...]) -> bool:
        """Whether it could be the route's, with any placeholder standing for any step."""
        if not (self.steps and route):
            return self.steps == route
        for steps in (self.steps, (*self.steps, _HOLE)):
            # Either may lack its start: a route's prefix is not always known.
            pairs = list(zip(reversed(steps), reversed(route), strict=False))
            is_alike = all(a == b or _HOLE in a or not _is_word(b) for a, b in pairs)
            is_appended_value = steps is self.steps or not _is_word(route[-1])
            is_telling = any(a == b for a, b in pairs) or not any(map(_is_word, route))
            if is_alike and is_appended_value and is_telling:
                return True
        return False


@lru_cache(maxsize=4096)
def steps_of(path: str) -> tuple[str, ...]:
    return tuple(filter(None, shape(path).split("/")))


def addresses_in(line: str) -> Iterator[Address]:
    """All that looks like a path. What the code computes in it becomes a hole."""
    if "/" not in line or len(line) > _LONGEST_LINE:
        return
    line = re.sub(_JOINED_BETWEEN, _HOLE, re.sub(_PLACEHOLDER, _HOLE, line))
    line = re.sub(_JOINED_AFTER, f'{_HOLE}"', re.sub(_JOINED_BEFORE, f' "{_HOLE}', line))
    for found in re.finditer(_ADDRESS, line):
        path, before = found[1].rstrip(":."), line[max(found.start() - 60, 0) : found.start()]
        has_base, is_quoted = path.startswith(_HOLE), before.endswith(('"', "'", "`"))
        is_rooted = has_base or path.startswith("/")
        steps = tuple(filter(None, path.lstrip(_HOLE).split("/")))
        if "/" in path and (is_quoted or (is_rooted and steps)):
            yield Address(steps, is_rooted, has_base or re.search(_SENDS, before) is not None)


def clients_of(atlas: Atlas, routes: Sequence[Route], known: Sequence[Route]) -> list[Caller]:
    """Not at the declarations of `known` routes. A path with no word in it is not searched for."""
    words = {route.path: list(filter(_is_word, steps_of(route.path))) for route in routes}
    clues = {path: each[-1] for path, each in words.items() if each and each[-1].isprintable()}
    if not clues:
        return []
    declarations = {(route.file, route.line) for route in known}
    others = {steps_of(route.path) for route in known}
    texts = {form for clue in clues.values() for form in (f"/{clue}", f"{clue}/")}
    rows = lines_with(atlas.repo, texts)
    files = atlas.files({path for path, _, _ in rows})
    own = {file.path for file in files if file.kind not in (GENERATED, VENDORED)}
    callers = (
        Caller(path, line, route)
        for path, line, text in rows
        if path in own and (path, line) not in declarations
        for address in addresses_in(text)
        for route, clue in clues.items()
        if clue in address.steps and _requests(address, steps_of(route), others)
    )
    return list(dict.fromkeys(callers))


def _requests(address: Address, route: tuple[str, ...], others: set[tuple[str, ...]]) -> bool:
    if address.is_whole(route):
        return True
    is_end = address.may_have_base and address.is_end(route)
    # Without a sign of a base, the whole path of another route is meant as it stands.
    return is_end and not any(address.steps == other for other in others)


def _is_word(step: str) -> bool:
    return "{}" not in step


def _fits(steps: tuple[str, ...], route: tuple[str, ...]) -> bool:
    pairs = zip(steps, route, strict=False)
    return len(steps) == len(route) and all(a == b or not _is_word(b) for a, b in pairs)
