"""Reads manifests and other settings files. A value of the wrong type counts as absent.

A file that is there and cannot be read has the one key UNREADABLE, with its path.
"""

from __future__ import annotations

import re
from collections.abc import Callable, Iterable

from repotector.base.hints import Any
from repotector.languages.source_tree import SourceTree

UNREADABLE = "(unreadable)"

_DEEPEST = 64
_LONGEST_TOML, _LONGEST_YAML = 1_000_000, 100_000
# The TOML reader takes quadratic time and memory over the parts of one dotted key.
_KEY_PART = r"""\.[ \t]*+(?:[\w-]++|"(?:\\.|[^"\\\n])*+"|'[^'\n]*+')[ \t]*+"""


def read_json(tree: SourceTree, path: str) -> dict[str, Any]:
    return read(tree, path, parse_json)


def read_toml(tree: SourceTree, path: str) -> dict[str, Any]:
    return read(tree, path, parse_toml)


def read_yaml(tree: SourceTree, path: str) -> dict[str, Any]:
    return read(tree, path, parse_yaml)


def read(tree: SourceTree, path: str, parse: Callable[[str], Any]) -> dict[str, Any]:
    """What `parse` makes of a file.

    If it raises ValueError, the result has only the key UNREADABLE.
    """
    if not tree.is_file(path):
        return {}
    text = tree.text(path)
    if text is None or "\0" in text:
        return {UNREADABLE: path}
    try:
        return mapping(parse(text)) if text.strip() else {}
    except ValueError:
        return {UNREADABLE: path}


def first_unreadable(settings: Iterable[dict[str, Any]]) -> str:
    """The path of the first of these that could not be read, if any."""
    return next((each[UNREADABLE] for each in settings if UNREADABLE in each), "")


def parse_json(text: str) -> Any:
    """The value in a JSON text, in which comments and trailing commas are allowed."""
    import json

    try:
        return _bounded(json.loads, text)
    except json.JSONDecodeError:
        import jsonc  # type: ignore[import-untyped]

        # The suffix ends an unclosed comment or string, on which the reader takes quadratic time.
        return _bounded(jsonc.loads, text + '\n/*"*/')


def parse_toml(text: str) -> Any:
    import tomllib

    if len(text) > _LONGEST_TOML or re.search(f"(?:{_KEY_PART}){{{_DEEPEST}}}", text):
        raise ValueError("too large")
    return _bounded(tomllib.loads, text)


def parse_ini(text: str) -> dict[str, dict[str, str]]:
    import configparser

    parser = configparser.ConfigParser(interpolation=None, strict=False)
    if re.search(r"[ \t]{1000}", text):  # The reader takes quadratic time over such a line.
        raise ValueError("too large")
    try:
        parser.read_string(text)
    except configparser.Error as error:
        raise ValueError(error) from error
    return {name: dict(parser[name]) for name in parser.sections()}


def manifest_value(path: str, text: str, *keys: str) -> Any:
    """What `keys` lead to in a JSON, TOML or INI manifest. None if it is invalid or lacks them."""
    parse = {"json": parse_json, "cfg": parse_ini}.get(path.rpartition(".")[2], parse_toml)
    try:
        return mapping(parse(text), *keys[:-1]).get(keys[-1])
    except ValueError:
        return None


def parse_yaml(text: str) -> Any:
    import yaml

    from repotector.languages.bounded_yaml import compose_within

    try:
        root = compose_within(text, _DEEPEST, _LONGEST_YAML)
        return root and yaml.constructor.BaseConstructor().construct_document(root)
    except yaml.YAMLError as error:
        raise ValueError(error) from error


def _bounded(parse: Callable[[str], Any], text: str) -> Any:
    """The document, if it is shallow enough to be walked and stored."""
    try:
        document = parse(text)
    except RecursionError:
        raise ValueError("nested too deeply") from None
    level = [document]
    for _ in range(_DEEPEST):
        groups = (each.values() if isinstance(each, dict) else listed(each) for each in level)
        level = [each for group in groups for each in group if type(each) in (dict, list)]
        if not level:
            return document
    raise ValueError("nested too deeply")


def mapping(value: Any, *keys: str) -> dict[str, Any]:
    """The mapping that `keys` lead to from `value`."""
    for key in keys:
        value = value.get(key) if isinstance(value, dict) else None
    return value if isinstance(value, dict) else {}


def listed(value: Any) -> list[Any]:
    return value if isinstance(value, list) else []


def strings(value: Any) -> list[str]:
    """A string or a list of strings, as a list."""
    return [each for each in listed(value) or [value] if isinstance(each, str)]
