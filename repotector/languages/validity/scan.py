"""From a blob's bytes to its flaws. A format's reader is imported only when a file needs it."""

from __future__ import annotations

import re
from collections.abc import Callable
from importlib import import_module

from repotector.base.text import normalised
from repotector.languages.registry import extension_of
from repotector.languages.validity.flaw import INVALID, MARKERS, REPEATED_KEY, UNDECIDED, Flaw

JSON, TOML, YAML, PYTHON = "JSON", "TOML", "YAML", "Python"

_EXTENSIONS = {
    JSON: "json jsonc ipynb geojson webmanifest code-workspace",
    TOML: "toml",
    YAML: "yaml yml",
    PYTHON: "py pyi pyw",
}
_NAMES = {
    JSON: "composer.lock Pipfile.lock flake.lock deno.lock bun.lock .swcrc",
    TOML: "Cargo.lock Pipfile poetry.lock uv.lock pdm.lock",
}
_FORMAT_OF_EXTENSION = {each: name for name, row in _EXTENSIONS.items() for each in row.split()}
_FORMAT_OF_NAME = {each: name for name, row in _NAMES.items() for each in row.split()}
_MOST_FLAWS = 1000

# What Jinja, Go, Mustache, ERB, a shell or a build fills in.
_PLACEHOLDER = (
    rb"\$?\{\{[-{~]?\s*[\w.$(][^\n]{0,300}?\}\}\}?|<%[=-][^\n]{0,300}?%>|\$\{[^{}\n]{1,300}\}"
    rb"|@[\w.]{1,100}@"
)
_DIRECTIVE = (
    rb"\{[%#][-+ ]|<%[ _#-]|\{\{[-~]?\s*(?:[#/^]|(?:if|else|end|range|with|define|include"
    rb"|template|toYaml)\b)"
)
_QUOTED = rb""""(?:\\.|[^"\\\n])*+"|'[^'\n]*+'"""


def format_of(path: str) -> str:
    """The format whose validity we can judge, if the file is in one."""
    by_name = _FORMAT_OF_NAME.get(path.rpartition("/")[2])
    return by_name or _FORMAT_OF_EXTENSION.get(extension_of(path), "")


def stored_flaws(data: bytes | None, file_format: str) -> list[tuple[object, ...]]:
    """The flaws of a blob, ready for the cache. `data` is None for a blob too large to read."""
    flaws = [Flaw(UNDECIDED)] if data is None else flaws_of(normalised(data), file_format)
    return [tuple(flaw) for flaw in flaws[:_MOST_FLAWS]]


def flaws_of(source: bytes, file_format: str) -> list[Flaw]:
    if b"\0" in source[:8000] or source.startswith(b"version https://git-lfs"):
        return [Flaw(UNDECIDED)]
    flaws = _format_flaws(source, file_format) if file_format else []
    if b"<<<<<<<" in source or b">>>>>>>" in source:
        from repotector.languages.validity.markers import conflicts_in

        flaws += (Flaw(MARKERS, conflict.line) for conflict in conflicts_in(source))
    return flaws


def _format_flaws(source: bytes, file_format: str) -> list[Flaw]:
    module = import_module(f"repotector.languages.validity.{file_format.lower()}_flaws")
    read: Callable[[bytes], list[Flaw]] = module.flaws_in
    try:
        flaws = read(source)
        is_template = bool(flaws) and _is_template(source, flaws[0], read, file_format)
    except (RecursionError, MemoryError):
        return [Flaw(UNDECIDED)]
    return [Flaw(UNDECIDED)] if is_template else flaws


def _is_template(
    source: bytes, flaw: Flaw, read: Callable[[bytes], list[Flaw]], file_format: str
) -> bool:
    """Whether a template's placeholders or directives explain the flaw.

    Those in a string do not.
    """
    if flaw.rule == REPEATED_KEY:
        # Branches that are written in comments may each set the key.
        return re.search(rb"(?m)^[ \t]*#(?:@|[ \t]*(?:" + _DIRECTIVE + rb"))", source) is not None
    if flaw.rule != INVALID:
        return False
    nearby = b"\n".join(source.split(b"\n")[max(flaw.line - 2, 0) : flaw.line + 1])
    if re.search(_DIRECTIVE, re.sub(_QUOTED, b"", nearby)):
        return True
    filled = re.sub(rb"\{%[^\n]{0,300}?%\}|<%[ _#][^\n]{0,300}?%>", b"", source)
    filled = re.sub(rb"(?m)^[ \t]*\{\{[^\n]{0,300}\}\}[ \t]*$", b"", filled)
    filled = re.sub(_PLACEHOLDER, b"x" if file_format == PYTHON else b"1", filled)
    return filled != source and all(each.rule != INVALID for each in read(filled))
