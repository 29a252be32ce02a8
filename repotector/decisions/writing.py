"""The file that a new record becomes."""

from __future__ import annotations

import hashlib
import re
import unicodedata
from typing import Any

import yaml

from repotector.base.text import one_line
from repotector.decisions.layout import NO_RECORDS
from repotector.decisions.options.names import words_of
from repotector.decisions.readers.front_matter import FRONT_MATTER
from repotector.decisions.readers.markdown import as_paragraph
from repotector.decisions.readers.okf import DECISION_TYPE
from repotector.decisions.record import FORMAT_VERSION, Record

_SLUG_LIMIT = 40
_DEVICE = r"(?i)(?:con|prn|aux|nul|(?:com|lpt)[\d\xb9\xb2\xb3])(?:\.|$)"


def file_name(words: str, content: str) -> str:
    """A name from `words`, with a hash so that two branches never add different files under it."""
    plain = unicodedata.normalize("NFKD", words).encode("ascii", "ignore").decode()
    slug = "-".join(words_of(plain))
    if len(slug) > _SLUG_LIMIT:
        slug = slug[: _SLUG_LIMIT + 1].rsplit("-", 1)[0]
    digest = hashlib.sha256(content.encode("utf-8", "replace")).hexdigest()[:6]
    return f"{slug or 'record'}-{digest}"


def is_portable_name(name: str) -> bool:
    """Whether a file of this name is read, and can be checked out on every system."""
    is_plain = re.fullmatch(r"\w[\w.-]{0,80}", name) and not re.match(_DEVICE, name)
    return bool(is_plain) and name.lower() not in NO_RECORDS


def render(record: Record) -> str:
    """A record's file. Metatron takes `scope` as one string, so further paths go under `paths`."""

    def local(path: str) -> str:
        inner = path.removeprefix(f"{record.base}/") if record.base else path
        # Without its base, it would be read as starting at the root or as matching at any depth.
        return path if inner.startswith((f"{record.base}/", "*")) else inner

    scope = list(map(local, record.scope))
    # In one string, a comma would part two paths.
    first = "" if not scope or "," in scope[0] else scope.pop(0)
    optional = {
        "paths": scope,
        "severity": "" if record.severity == "normal" else record.severity,
        "enforce": record.enforce,
        "on_read": record.on_read,
        "rejected": [
            {"option": o} | ({"why": why} if why else {}) for o, why, _ in record.rejected
        ],
        "supersedes": list(record.supersedes),
        "depends_on": list(record.depends_on),
        "related_to": list(record.related),
        "keywords": list(record.keywords),
        "source_refs": list(map(local, record.sources)),
        "evidence": [{"path": local(path), "quote": quote} for path, quote in record.evidence],
        "date": record.date,
        "author": record.author,
    }
    fields = {
        "type": DECISION_TYPE,
        "format": FORMAT_VERSION,
        "kind": record.kind,
        "title": record.title or one_line(record.rule, 80),
        "scope": first,
        "confidence": record.confidence,
        **{key: value for key, value in optional.items() if value},
    }
    body = f"## Pattern\n{as_paragraph(record.rule)}\n\n## Rationale\n{as_paragraph(record.reason)}"
    return f"---\n{as_yaml(fields)}---\n\n{body.rstrip()}\n"


def with_fields(text: str, fields: dict[str, str]) -> str:
    """A file's text with these keys set. Every other byte stays, comments too."""
    newline = "\r\n" if "\r\n" in text else "\n"
    found = FRONT_MATTER.match(text)
    if found is None:
        start = int(text.startswith("\ufeff"))
        return with_fields(f"{text[:start]}---{newline}---{newline}{text[start:]}", fields)
    written = found["yaml"]
    for key, value in fields.items():
        line = as_yaml({key: value}).rstrip("\n")
        old = rf"(?im)^{key}[ \t]*:[^\r\n]*?(?=[ \t]+#|[ \t]*\r?$)"
        written, count = re.subn(old, line.replace("\\", r"\\"), written)
        written += "" if count else line + newline
    return text[: found.start("yaml")] + written + text[found.end("yaml") :]


def as_yaml(fields: dict[str, Any]) -> str:
    return yaml.safe_dump(fields, sort_keys=False, allow_unicode=True, width=100_000)
