"""Rewrites valid Python that the grammar lacks into a form that it knows, of the same length."""

from __future__ import annotations

import re

from repotector.languages.stumbles import overwriting

_TYPE_PARAMETERS = rb"(?m)^[ \t]*(?:class|def|async def|type) \w+\["
_LAZY_IMPORT = rb"(?m)^([ \t]*)lazy (import|from)\b"
_LONGEST_LIST = 1000
_OVERWRITE = overwriting(
    {
        # Unpacking in a comprehension, or in a tuple without brackets.
        rb"[\[({]\s*(\*\*?)[^\n,]{1,200}?\sfor\s": b"",
        rb"(?:[=,]|\breturn|\byield|\bin) (\*)[\[(]": b"",
    }
)


def respelt(source: bytes) -> bytes:
    """The source with each type parameter's default as a bound, and each lazy import as a plain
    one."""
    text = bytearray(re.sub(_LAZY_IMPORT, rb"\1\2     ", _OVERWRITE(source)))
    for opening in re.finditer(_TYPE_PARAMETERS, source):
        depth, start = 1, opening.end()
        for mark in re.finditer(rb"[][()=]", source[start : start + _LONGEST_LIST]):
            if mark[0] in b"[(":
                depth += 1
            elif mark[0] in b"])":
                depth -= 1
            if depth == 0:
                break
            if depth == 1 and mark[0] == b"=":
                text[start + mark.start()] = ord(":")
    return bytes(text)
