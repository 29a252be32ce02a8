"""What a record cites: files, but also links, commits and tickets."""

from __future__ import annotations

import re


def is_file_reference(source: str) -> bool:
    return ("/" in source or "." in source) and not re.search(r"[\s:#]", source)


def without_line(source: str) -> str:
    return re.sub(r"(?::\d+(?:-\d+)?|#L\d+.*)$", "", source)
