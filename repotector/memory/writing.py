"""The file that a new record becomes."""

from __future__ import annotations

import hashlib
import re
import unicodedata
from typing import Any

import yaml

from repotector.base.text import one_line
from repotector.memory.options.names import words_of
from repotector.memory.readers.okf import DECISION_TYPE
from repotector.memory.record import FORMAT_VERSION, Record

_SLUG_LIMIT = 40


def file_name(words: str, content: str) -> str:
    """The hash keeps two branches from ever adding different files of one name."""
    plain = unicodedata.normalize("NFKD", words).encode("ascii", "ignore").decode()
    slug = "-".join(words_of(plain))
    if len(slug) > _SLUG_LIMIT:
        slug = slug[: _SLUG_LIMIT + 1].rsplit("-", 1)[0]
    digest = hashlib.sha256(content.encode("utf-8", "replace")).hexdigest()[:6]
    return f"{slug or 'record'}-{digest}"


def render(record: Record) -> str:
    """Metatron reads it too: `scope` is one string there, so further paths go under `paths`."""

    def local(path: str) -> str:
        inner = path.removeprefix(f"{record.base}/") if record.base else path
        # Without its base, it would be read as starting at the root or as matching at any depth.
        return path if inner.startswith((f"{record.base}/", "*")) else inner

    scope = list(map(local, record.scope))
    optional = {
        "paths": scope[1:],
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
        "scope": scope[0] if scope else "",
        "confidence": record.confidence,
        **{key: value for key, value in optional.items() if value},
    }
    body = f"## Pattern\n{_paragraph(record.rule)}\n\n## Rationale\n{_paragraph(record.reason)}"
    return f"---\n{as_yaml(fields)}---\n\n{body.rstrip()}\n"


def as_yaml(fields: dict[str, Any]) -> str:
    return yaml.safe_dump(fields, sort_keys=False, allow_unicode=True, width=100_000)


def _paragraph(text: str) -> str:
    """Text that cannot open a section, a code block or a comment."""
    line = " ".join(text.split()).replace("<!--", r"<\!--")
    return re.sub(r"^(?=#|```|~~~|<)", r"\\", line)
