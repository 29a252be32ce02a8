"""The one redaction. All that Repotector prints, serves or writes for others passes through it."""

from __future__ import annotations

import re

from repotector.base.paths import is_env_file
from repotector.base.secrets.finder import encode_text, find_secrets
from repotector.base.secrets.named import CODE, PROSE, SECRET_WORDS, SETTINGS, named_values
from repotector.base.secrets.runs import random_runs

_SETTINGS_ENDINGS = frozenset(
    "yaml yml sh bash zsh ini cfg conf cnf properties xml config npmrc pypirc dockerfile".split()
)
_PROSE_ENDINGS = frozenset("md mdx markdown rst txt adoc".split())
_JSON_STRING = r'("[^"\\]*+(?:\\.[^"\\]*+)*+")'
# No rule reads across this, so many short texts can be searched as one.
_BETWEEN_TEXTS = "\n\0\n"


def redact(text: str, kind: str = CODE, *, keep_lines: bool = False) -> str:
    """`text` with each credential replaced by `[redacted RULE]`, whatever its comments allow.

    A value that only its name gives away becomes `[redacted]`. `kind` is one of `named.py`'s.
    """
    data = encode_text(text)
    found = [(each.start, each.end, f"[redacted {each.rule}]") for each in find_secrets(data)]
    data = _masked(data, found, keep_lines)
    named = sorted((*span, "[redacted]") for span in named_values(data, kind))
    return _masked(data, named, keep_lines).decode("utf-8", "surrogatepass")


def redact_file(path: str, text: str) -> str:
    """A file's text with its secrets redacted and every line still in its place.

    A `.env` file is redacted entirely. Pass the whole file, since the lines to be quoted may be the
    middle of a key.
    """
    if is_env_file(path):
        return re.sub(r"[^\r\n]+", "[redacted]", text)
    ending = path.rpartition("/")[2].rpartition(".")[2].lower()
    kind = SETTINGS if ending in _SETTINGS_ENDINGS else PROSE if ending in _PROSE_ENDINGS else CODE
    return redact(text, kind, keep_lines=True)


def redact_json(document: str) -> str:
    """JSON, or lines of it, with each string redacted. The layout stays as it is."""
    if not _may_hold_secret(encode_text(document)):
        return document
    import json

    parts = re.split(_JSON_STRING, document)
    strings = parts[1::2]
    literals = list(dict.fromkeys(strings))
    texts: list[str] = json.loads(f"[{','.join(literals)}]")
    redacted = redactions_of(texts)
    if not redacted:
        return document
    pairs = zip(literals, texts, strict=True)
    changed = {literal: json.dumps(redacted[text]) for literal, text in pairs if text in redacted}
    parts[1::2] = [changed.get(literal, literal) for literal in strings]
    return "".join(parts)


def redactions_of(texts: list[str]) -> dict[str, str]:
    """Each of many short texts that holds a secret, with its redacted form."""
    redacted = redact(_BETWEEN_TEXTS.join(texts)).split(_BETWEEN_TEXTS)
    if len(redacted) != len(texts):
        redacted = list(map(redact, texts))
    return {old: new for old, new in zip(texts, redacted, strict=True) if new != old}


def _may_hold_secret(data: bytes) -> bool:
    lowered = data.lower()
    marks = (*SECRET_WORDS, b"://", b"@tcp(", b"jdbc:")
    return any(mark in lowered for mark in marks) or bool(random_runs(data))


def _masked(data: bytes, spans: list[tuple[int, int, str]], keep_lines: bool) -> bytes:
    pieces, position = [], 0
    for start, end, mask in spans:
        if start >= position:
            lines = data.count(b"\n", start, end) + 1 if keep_lines else 1
            pieces += [data[position:start], b"\n".join([mask.encode()] * lines)]
        position = max(position, end)
    return b"".join([*pieces, data[position:]])
