"""Every credential in a text, once each and with its line."""

from __future__ import annotations

from repotector.base.secrets.credentials import PRIVATE_KEY, find_private_keys, find_url_passwords
from repotector.base.secrets.runs import random_runs
from repotector.base.secrets.secret import Secret

# Ours, and those that a repository may already have for gitleaks and detect-secrets.
_ALLOW_MARKS = (b"repotector:allow", b"repotector: allow", b"gitleaks:allow", b"allowlist secret")


def find_secrets(content: str | bytes) -> list[Secret]:
    """Every credential, in order. Those that an inline comment allows are marked `allowed`."""
    data = _encode(content) if isinstance(content, str) else content
    found: list[Secret] = []
    if runs := random_runs(data):
        # Most edits hold no run, and their hook need not load the table of formats.
        from repotector.base.secrets.tokens import find_tokens

        found = [*find_private_keys(data), *find_tokens(data, runs)]
    found += find_url_passwords(data)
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


def redact(text: str) -> str:
    """`text` with each credential replaced by `[redacted RULE]`, whatever its comments allow."""
    data = _encode(text)
    pieces: list[bytes] = []
    position = 0
    for secret in find_secrets(data):
        pieces += data[position : secret.start], f"[redacted {secret.rule}]".encode()
        position = secret.end
    return b"".join([*pieces, data[position:]]).decode("utf-8", "surrogatepass")


def _line_around(data: bytes, place: int) -> tuple[int, int]:
    end = data.find(b"\n", place)
    return data.rfind(b"\n", 0, place) + 1, len(data) if end < 0 else end


def _encode(text: str) -> bytes:
    return text.encode("utf-8", "surrogatepass")


def _header_of(data: bytes, secret: Secret) -> int:
    """A private key is reported, and allowed, on its BEGIN line."""
    if secret.rule == PRIVATE_KEY:
        header = data.rfind(b"-----BEGIN ", max(secret.start - 600, 0), secret.start)
        if header >= 0:
            return header
    return secret.start
