"""What the running interpreter finds wrong with Python source, which is compiled and never run."""

from __future__ import annotations

import re
import sys
import warnings

from repotector.languages.extraction import PARSE_LIMIT, extract
from repotector.languages.validity.flaw import INVALID, UNDECIDED, Flaw

# `ast.PyCF_ALLOW_TOP_LEVEL_AWAIT`, without the cost of importing `ast`. Notebooks need it.
_ALLOW_TOP_LEVEL_AWAIT = 0x2000
# How the line at which an older interpreter stops looks, by the version that brought the syntax.
_NEWER_SYNTAX = (
    ((3, 12), rb"\b(?:def|class)\s+\w+\s*\[|(?:^|[:;])\s*type\s+\w+\s*[\[=]"),
    ((3, 12), rb"""(?i)\b(?:f|fr|rf)["'].*\{"""),
    ((3, 13), rb"\b(?:def|class|type)\s+\w+\s*\[|^\s*\**\w+(?::.*)? = .*,\s*$"),
    ((3, 14), rb"""(?i)\b(?:t|tr|rt)["']|^\s*except\b[^(:]*,"""),
    ((3, 15), rb"^\s*lazy\s+(?:import|from)\b|\*.*\bfor\b"),
)
_NEWER_COMPLAINTS = (
    ((3, 12), "f-string"),
    ((3, 14), "multiple exception types"),
    ((3, 15), "unpacking cannot be used in"),
)


def flaws_in(source: bytes) -> list[Flaw]:
    if len(source) > PARSE_LIMIT:
        return [Flaw(UNDECIDED)]
    try:
        with warnings.catch_warnings(action="ignore"):
            compile(source, "<source>", "exec", _ALLOW_TOP_LEVEL_AWAIT, dont_inherit=True)
    except SyntaxError as error:
        if _may_be_newer(source, error):
            return [Flaw(UNDECIDED)]
        return [Flaw(INVALID, error.lineno or 0, error.msg)]
    except ValueError:
        return [Flaw(UNDECIDED)]
    return []


def _may_be_newer(source: bytes, error: SyntaxError) -> bool:
    """Whether the error looks like later syntax, in a part that our newer grammar can read."""
    if isinstance(error, IndentationError) or not error.lineno:
        return False
    lines = source.split(b"\n")[error.lineno - 1 : max(error.end_lineno or 0, error.lineno)]
    looks_newer = any(
        sys.version_info < version and re.search(pattern, line)
        for version, pattern in _NEWER_SYNTAX
        for line in lines
    ) or any(sys.version_info < v and words in error.msg for v, words in _NEWER_COMPLAINTS)
    return looks_newer and extract(source, "py").is_read(error.lineno)
