"""The command that gates a commit, and its place in a shell script."""

from __future__ import annotations

import re
from collections.abc import Callable
from typing import NamedTuple

from repotector.install.parts import HASH, EmptyPlaces, newline_of

EVENTS = ("pre-commit", "pre-merge-commit")

# The variable asks for the exit statuses of `operations/gates/commit_hook.py`. A teammate may run
# this line with release 0.2.0, which ignores it and fails with 1, as a crash does: only there does
# the line look at the words.
# It has no braces, which lefthook would take for its own, and no double quotes, which lefthook
# drops on Windows: `set -f` and IFS do their job. As one line it survives a checkout with CRLF.
GATE = (
    "sh -c 'set -f; IFS=; said=$(REPOTECTOR_COMMIT_HOOK=1 repotector gates --staged 2>&1); "
    "case $?:$said in "
    "10:*|1:*verdict:?fail*) printf %s $said; echo; exit 1 ;; "
    "11:*) printf %s $said; echo ;; "
    "12:*) echo repotector could not check all of this commit:; printf %s $said; echo ;; "
    "0:*) ;; "
    "*) echo repotector could not check this commit: $said | head -n 1 ;; esac'"
)

_SHEBANG = "#!/bin/sh"
# Husky before 9 starts the script again from its second line.
_PREAMBLE = r"\ufeff?(#![^\n]*\n(\s*\. (?=[^\n]*husky\.sh)[^\n]*\n)?)?"


def is_shell(script: bytes) -> bool:
    if not script.startswith(b"#!"):
        return b"\0" not in script
    return re.match(rb"(?=[^\n]*\n)#![^\n]*[/ ](ba|da|k|z|a)?sh\b", script) is not None


class Script(NamedTuple):
    """Our lines in a shell script. They go first, so that an `exec` or `exit` cannot skip them."""

    path: str
    then: str = ""
    """A further line to run once the gates have passed."""

    @property
    def snippet(self) -> str:
        return HASH.around(f"{GATE} || exit 1\n{self.then}".rstrip())

    def add(self, text: str) -> str:
        newline = newline_of(text)
        block = self.snippet.replace("\n", newline)
        if spans := HASH.spans(text):
            start, end = spans[0]
            return text[:start] + block + text[end:]
        text = text or _SHEBANG + newline
        spot = next(re.finditer(_PREAMBLE, text)).end()
        return text[:spot] + block + newline + text[spot:]

    def remove(self, text: str, empty_places: EmptyPlaces) -> str:
        rest = without_blocks(text)
        return empty_places.get("", "") if rest != text and rest.strip() == _SHEBANG else rest

    def empty_places(self, text: str) -> EmptyPlaces:
        return {"": text} if text.strip() in ("", _SHEBANG) else {}


def without_blocks(text: str, kept: Callable[[str, str], str] = lambda block, below: "") -> str:
    """`text` without our marked lines, but for what is `kept` of each block."""
    for start, end in reversed(HASH.spans(text)):
        _, line_end, below = text[end:].partition("\n")
        above = text[:start] if line_end else text[:start].removesuffix(newline_of(text))
        text = above + kept(text[start:end], below) + below
    return text
