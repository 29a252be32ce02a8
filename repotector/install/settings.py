"""Our entries in the JSON and TOML settings of agent clients."""

from __future__ import annotations

import json
import re
from collections.abc import Callable, Mapping
from typing import Any, NamedTuple

from repotector.install.json_text import JsonText, Route, dumps
from repotector.install.parts import HASH, Block, EmptyPlaces, limit_copies

NAME = "repotector"
SERVER = {"command": NAME, "args": ["mcp"]}
_MOST_DOTS = 200


def _is_npx_entry(server: Any) -> bool:
    """Whether this is the Node tool's entry, which has npx download a package of our name."""
    words = re.split(r'\bnpx(?:\.cmd)?"', json.dumps(server, default=str), maxsplit=1)
    return any(re.search(f'"{NAME}["@]', rest) for rest in words[1:])


def _is_our_server(server: Any) -> bool:
    """Whether we wrote this server entry.

    One that starts Repotector in another way is the user's.
    """
    return _is_npx_entry(server) or _covers(server, SERVER)


def _covers(value: Any, ours: Any) -> bool:
    """Whether `value` is ours, give or take keys and hooks that the user has added to it."""
    if isinstance(ours, dict) and isinstance(value, dict):
        return all(_covers(value.get(key), item) for key, item in ours.items())
    if isinstance(ours, list) and isinstance(value, list) and isinstance(ours[0], dict):
        return all(any(_covers(each, item) for each in value) for item in ours)
    return bool(value == ours)


def is_set(text: str, key: str) -> bool:
    """Whether JSON settings turn this switch on."""
    try:
        return JsonText(text).get((key,)) is True
    except ValueError:
        return False


class Server(NamedTuple):
    extras: Mapping[str, Any] = {}
    route: Route = ("mcpServers",)

    def add(self, document: JsonText) -> JsonText:
        place = (*self.route, NAME)
        existing = document.get(place)
        if existing is None:
            return document.set(place, {**SERVER, **self.extras})
        if _is_npx_entry(existing):
            return document.set(place, {**self.extras, **existing, **SERVER})
        return document

    def find(self, document: JsonText) -> list[Route]:
        place = (*self.route, NAME)
        return [place] if _is_our_server(document.get(place)) else []


class Item(NamedTuple):
    """One element that we add to an array in a settings file."""

    route: Route
    value: Any
    find_in: Callable[[Any], list[Route]] | None = None
    """The routes, within an element, of whatever an earlier release wrote in its place."""

    def add(self, document: JsonText) -> JsonText:
        found = self.find(document)
        if len(found) == 1 and any(_covers(e, self.value) for e in document.get(self.route)):
            return document
        for route in reversed(found):
            document = document.remove(route)
        return document.append(self.route, self.value)

    def find(self, document: JsonText) -> list[Route]:
        array = document.get(self.route)
        find_in = self.find_in or (lambda element: [()] if element == self.value else [])
        elements = enumerate(array if isinstance(array, list) else ())
        found = [(*self.route, i, *inner) for i, element in elements for inner in find_in(element)]
        return limit_copies(found)


class JsonSettings(NamedTuple):
    path: str
    entries: tuple[Server | Item, ...]
    blank: Mapping[str, Any] = {}
    """What a new file starts with."""
    allows_comments: bool = False
    updates_only: bool = False
    """Whether to update only the entries that are there already, and add none."""

    @property
    def snippet(self) -> str:
        return self.add("").rstrip()

    def add(self, text: str) -> str:
        document = self._open(text)
        if not (document.is_plain or self.allows_comments):
            raise ValueError("it has a comment or a last comma, which its client may not read")
        for entry in self.entries:
            if not self.updates_only or entry.find(document):
                document = entry.add(document)
        return document.text

    def remove(self, text: str, empty_places: EmptyPlaces) -> str:
        document = original = self._open(text)
        for entry in reversed(self.entries):
            found = entry.find(document)
            for route in reversed(found):
                document = document.remove(route)
            if found:
                document = _prune(document, entry.route, empty_places)
        if document is original:
            return text
        is_blank = document.value == self.blank and document.is_plain
        return empty_places.get("", "") if is_blank else document.text

    def empty_places(self, text: str) -> EmptyPlaces:
        document = self._open(text)
        found = {"": text} if document.value == self.blank and document.is_plain else {}
        for route in (route for entry in self.entries for route in _with_parents(entry.route)):
            if document.get(route) is not None and _is_empty(document, route):
                found[_key(route)] = document.source(route)
        return found

    def _open(self, text: str) -> JsonText:
        try:
            return JsonText(text if text.strip("\ufeff \t\r\n") else dumps(self.blank) + "\n")
        except ValueError as error:
            raise ValueError(f"it is not valid JSON: {error}") from None


def _prune(document: JsonText, route: Route, empty_places: EmptyPlaces) -> JsonText:
    """Drop the containers that only we needed."""
    for container in _with_parents(route):
        if not _is_empty(document, container):
            break
        if _key(container) in empty_places:
            return document.with_source(container, empty_places[_key(container)])
        if container:
            document = document.remove(container)
    return document


def _with_parents(route: Route) -> list[Route]:
    return [route[:length] for length in range(len(route), -1, -1)]


def _is_empty(document: JsonText, route: Route) -> bool:
    return "".join(document.source(route).split()) in ("{}", "[]")


def _key(route: Route) -> str:
    return "/" + "/".join(map(str, route))


class TomlServer(NamedTuple):
    """A marked table at the end of the file, which leaves every byte above it alone."""

    path: str
    extras: Mapping[str, Any]

    @property
    def snippet(self) -> str:
        return self._block().snippet

    def add(self, text: str) -> str:
        server = _toml_servers(text).get(NAME)
        if server is not None and not _is_npx_entry(server):
            return text
        added = self._block().add(self.remove(text, {}))
        try:
            _toml_servers(added)
        except ValueError:
            raise ValueError('its "mcp_servers" is written so that no table can follow') from None
        return added

    def remove(self, text: str, empty_places: EmptyPlaces) -> str:
        if spans := HASH.spans(text):
            start, end = spans[0]
            # The client adds tables of its own, and they can land between our markers.
            table = re.search(rf"(?m)^\[(?!mcp_servers\.{NAME}[.\]])", text[start:end])
            theirs = text[start + table.start() : end - len(HASH.end)] if table else ""
            text = self._block().remove(text[:start] + theirs + text[start:], empty_places)
        if not _is_our_server(_toml_servers(text).get(NAME)):
            return text
        import tomlkit

        unmarked = text.removeprefix("\ufeff")
        document: Any = tomlkit.parse(unmarked)
        del document["mcp_servers"][NAME]
        return text.removesuffix(unmarked) + tomlkit.dumps(document)

    def empty_places(self, text: str) -> EmptyPlaces:
        return self._block().empty_places(text)

    def _block(self) -> Block:
        # TOML spells strings, and lists of them, as JSON does.
        rows = [f"{key} = {json.dumps(value)}" for key, value in {**SERVER, **self.extras}.items()]
        return Block(self.path, "\n".join([f"[mcp_servers.{NAME}]", *rows]), HASH)


def _toml_servers(text: str) -> Any:
    import tomllib

    # The reader's time and memory grow with the square of a dotted key's length.
    if any(line.count(".") > _MOST_DOTS for line in text.split("\n")):
        raise ValueError(f"one of its lines has over {_MOST_DOTS} dots")
    try:
        servers = tomllib.loads(text.removeprefix("\ufeff")).get("mcp_servers", {})
    except (ValueError, RecursionError) as error:
        raise ValueError(f"it is not valid TOML: {error}") from None
    if not isinstance(servers, dict):
        raise ValueError('"mcp_servers" is not a table')
    return servers
