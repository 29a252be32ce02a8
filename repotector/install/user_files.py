"""Finds and reads the user's files that we edit."""

from __future__ import annotations

import os
import posixpath
from codecs import BOM_UTF16_BE, BOM_UTF16_LE
from contextlib import suppress

from repotector.base.errors import RepotectorError
from repotector.base.files import contained, read_optional
from repotector.base.text import decode_path

SIZE_LIMIT = 2_000_000


def resolve(root: str, path: str) -> str:
    """The path, as git spells it, of the file that is meant. ValueError if that is outside."""
    try:
        file = contained(root, as_spelt(root, path))
    except RepotectorError:
        raise ValueError("a link leads it out of the repository") from None
    return os.path.relpath(file, os.path.realpath(root)).replace(os.sep, "/")


def as_spelt(root: str, path: str) -> str:
    """The path in the letter case that its name has on disk.

    `agents.md` stands for `AGENTS.md`, since no checkout on macOS or Windows could hold both.
    """
    folder, name = posixpath.split(path)
    try:
        names = os.listdir(os.path.join(root, folder))
    except OSError:
        return path
    alike = [each for each in names if each.lower() == name.lower()]
    return path if name in alike or not alike else posixpath.join(folder, min(alike))


def read_text(file: str) -> str | None:
    """The file's text, or None if it is absent.

    Raises ValueError, with the reason, for a file that we cannot edit.
    """
    try:
        size = os.stat(file).st_size
    except FileNotFoundError:
        return None
    if not os.path.isfile(file):
        raise ValueError("it is not a file")
    if size > SIZE_LIMIT:
        raise ValueError(f"it is over {SIZE_LIMIT:,} bytes")
    data = read_optional(file) or b""
    if data.startswith((BOM_UTF16_LE, BOM_UTF16_BE)):
        raise ValueError("it is saved as UTF-16, not UTF-8")
    if b"\0" in data:
        raise ValueError("it is not UTF-8 text")
    return decode_path(data)


def peek(root: str, path: str) -> str:
    """A file's text, or "" if it is absent, outside the repository or not readable."""
    with suppress(ValueError, OSError):
        return read_text(os.path.join(root, resolve(root, path))) or ""
    return ""
