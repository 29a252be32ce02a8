"""Every credential in a text, once each and with its line."""

from __future__ import annotations

import re
from collections.abc import Iterator

from repotector.base.secrets.credentials import (
    PRIVATE_KEY,
    find_connection_passwords,
    find_private_keys,
    find_url_passwords,
)
from repotector.base.secrets.runs import random_runs
from repotector.base.secrets.secret import Secret

# Ours, and those that a repository may already have for gitleaks and detect-secrets.
_ALLOW_MARKS = (b"repotector:allow", b"repotector: allow", b"gitleaks:allow", b"allowlist secret")
# It starts with a literal, so it is far quicker to rule out than the whole code.
_COLOUR_MARK = rb"\[(?<=[\x1bbBe3\[]\[)[0-9;:]+m"
# The escape character is raw, or spelt as JSON, a program, a shell, `cat -v` or syslog spells it.
_COLOUR_CODE = rb"((?:\x1b|\\\\?(?:u001[bB]|x1[bB]|033|e)|\^\[|#033)(?:\[[0-9;:]{0,40}[mK]|\(B))"


def find_secrets(content: str | bytes) -> list[Secret]:
    """Every credential, in order. Those that an inline comment allows are marked `allowed`."""
    data = encode_text(content) if isinstance(content, str) else content
    found = [*_candidates(data), *_behind_colours(data)]
    secrets: list[Secret] = []
    # Each line is looked at once, however many secrets it holds.
    line, line_end, allowed = 1, -1, False
    for secret in sorted(found, key=lambda each: each.start):
        if secrets and secret.start < secrets[-1].end:
            first = secrets[-1]
            named = secret if secret.certain and not first.certain else first
            end = max(first.end, secret.end)
            secrets[-1] = named._replace(start=first.start, end=end, line=line, allowed=allowed)
            continue
        place = _header_of(data, secret)
        if place > line_end:
            line += data.count(b"\n", max(line_end, 0), place)
            line_start, line_end = _line_around(data, place)
            text = data[line_start:line_end]
            allowed = any(mark in text for mark in _ALLOW_MARKS)
        secrets.append(secret._replace(line=line, allowed=allowed))
    return secrets


def _candidates(data: bytes) -> list[Secret]:
    """What each rule finds. They may overlap."""
    found: list[Secret] = []
    if runs := random_runs(data):
        # Most edits hold no run, and their hook need not load the table of formats.
        from repotector.base.secrets.tokens import find_tokens

        found = [*find_private_keys(data), *find_tokens(data, runs)]
    return [*found, *find_url_passwords(data), *find_connection_passwords(data)]


def _behind_colours(data: bytes) -> Iterator[Secret]:
    """The secrets that show once a terminal's colour codes are removed.

    Such codes can separate a name from its value, or split a key.
    """
    if b"[" not in data or not re.search(_COLOUR_MARK, data):
        return
    from bisect import bisect_right
    from itertools import accumulate

    parts = re.split(_COLOUR_CODE, data)
    shown, codes = parts[::2], parts[1::2]
    cuts = list(accumulate(map(len, shown)))
    skipped = [0, *accumulate(map(len, codes))]
    for secret in _candidates(b"".join(shown)) if codes else ():
        first, last = (
            place + skipped[bisect_right(cuts, place)] for place in (secret.start, secret.end - 1)
        )
        yield secret._replace(start=first, end=last + 1)


def _line_around(data: bytes, place: int) -> tuple[int, int]:
    end = data.find(b"\n", place)
    return data.rfind(b"\n", 0, place) + 1, len(data) if end < 0 else end


def encode_text(text: str) -> bytes:
    """The text as UTF-8, which is what the offsets in a `Secret` refer to."""
    return text.encode("utf-8", "surrogatepass")


def _header_of(data: bytes, secret: Secret) -> int:
    """The offset at which a secret is reported. For a private key, that is its BEGIN line."""
    if secret.rule == PRIVATE_KEY:
        header = data.rfind(b"-----BEGIN ", max(secret.start - 600, 0), secret.start)
        if header >= 0:
            return header
    return secret.start
