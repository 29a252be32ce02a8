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
    """The patterns in our block."""
    _, patterns, _ = _read(location)
    return patterns


def exclude(location: Location, patterns: Iterable[str]) -> None:
    _write(location, {*excluded(location), *patterns})


def include_again(location: Location, patterns: Iterable[str]) -> None:
    """Removes these patterns. With the last one gone, the file has its old bytes back."""
    _write(location, set(excluded(location)).difference(patterns))


def _file(location: Location) -> str:
    return os.path.realpath(os.path.join(location.common_dir, "info", "exclude"))


def _read(location: Location) -> tuple[str, list[str], str]:
    """The text before our block, the patterns in it, and the text after it."""
    text = decode_path(read_optional(_file(location)) or b"")
    begin, end = _BEGIN, _END
    if begin not in text:  # An editor may have saved it with CRLF.
        begin, end = (marker.replace("\n", "\r\n") for marker in (begin, end))
    before, _, rest = text.partition(begin)
    ours, is_closed, after = rest.partition(end)
    return (before, ours.splitlines(), after) if is_closed else (text, [], "")


def _write(location: Location, patterns: set[str]) -> None:
    before, old, after = _read(location)
    if patterns == set(old):
        return
    file = _file(location)
    if not file.startswith(os.path.join(os.path.realpath(location.common_dir), "")):
        raise RepotectorError(
            ".git/info/exclude leads outside the git folder", "replace the link with a copy"
        )
    if patterns:
        block = _BEGIN + "".join(f"{pattern}\n" for pattern in sorted(patterns)) + _END
    else:
        block = "\n" if after and not before.endswith("\n") else ""
    write_atomic(file, encode_path(before + block + after))
