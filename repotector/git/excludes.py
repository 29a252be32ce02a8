"""Our block in `.git/info/exclude`, which hides files from git in this clone alone."""

from __future__ import annotations

import os
from collections.abc import Iterable

from repotector.base.errors import RepotectorError
from repotector.base.files import read_optional, write_atomic
from repotector.base.text import decode_path, encode_path
from repotector.git.location import Location

_BEGIN, _END = "\n# repotector: begin\n", "# repotector: end\n"


def excluded(location: Location) -> list[str]:
    return _read(location)[1]


def exclude(location: Location, patterns: Iterable[str]) -> None:
    _write(location, {*excluded(location), *patterns})


def include_again(location: Location, patterns: Iterable[str]) -> None:
    """With the last pattern goes the block, and the file has its old bytes back."""
    _write(location, set(excluded(location)).difference(patterns))


def _file(location: Location) -> str:
    return os.path.realpath(os.path.join(location.common_dir, "info", "exclude"))


def _read(location: Location) -> tuple[str, list[str], str]:
    text = decode_path(read_optional(_file(location)) or b"")
    begin, end = _BEGIN, _END
    if begin not in text:  # An editor may have saved it with CRLF.
        begin, end = (marker.replace("\n", "\r\n") for marker in (begin, end))
    before, _, rest = text.partition(begin)
    ours, is_closed, after = rest.partition(end)
    return (before, ours.splitlines(), after) if is_closed else (text, [], "")


def _write(location: Location, patterns: set[str]) -> None:
    before, old, after = _read(location)
    if patterns != set(old):
        if not _file(location).startswith(os.path.join(os.path.realpath(location.common_dir), "")):
            raise RepotectorError(
                ".git/info/exclude leads outside the git folder", "replace the link with a copy"
            )
        lines = "".join(f"{pattern}\n" for pattern in sorted(patterns))
        block = f"{_BEGIN}{lines}{_END}" if patterns else "\n" * bool(after and before[-1:] != "\n")
        write_atomic(_file(location), encode_path(before + block + after))
