"""One statement of what the repository should hold, and the things that would make it true."""

from __future__ import annotations

import hashlib
from collections.abc import Mapping, Sequence
from functools import cache
from typing import Any, NamedTuple

from repotector.base.packing import code_version
from repotector.base.secrets import redact
from repotector.base.secrets.paths import safe_place
from repotector.base.text import encode_path, one_line

AUTHORED, INFERRED = "authored", "inferred"
PATHS, SYMBOLS, ROUTES, TABLES = "paths", "symbols", "routes", "tables"
CLAIM_KINDS = (PATHS, SYMBOLS, ROUTES, TABLES)
MISSING, PARTIAL, IMPLEMENTED, UNMAPPED = "missing", "partial", "implemented", "unmapped"
STATUSES = (MISSING, PARTIAL, IMPLEMENTED, UNMAPPED)
# What a clause was read from.
PSX, INTENT, OPENAPI, OPENSPEC, DOCS, CODE = "psx", "intent", "openapi", "openspec", "docs", "code"

TOO_LARGE = "is too large to be read for clauses"

_CONFIDENCE = {OPENAPI: 0.9, OPENSPEC: 0.8, DOCS: 0.5, CODE: 0.5}
_TEXT_LIMIT = 240

Claim = tuple[str, str]
"""One of CLAIM_KINDS, and the path, symbol, route or table."""


class Clause(NamedTuple):
    """One statement of what the repository should hold.

    It holds built-in types only, so that it can be cached.
    """

    id: str
    kind: str
    text: str
    claims: Sequence[Claim]
    origin: str
    file: str
    line: int = 0
    found: Mapping[Claim, Sequence[str]] = {}
    """For each claim that holds, the files that make it so. A folder stands for itself."""
    is_checkable: bool = True

    @property
    def provenance(self) -> str:
        return AUTHORED if self.origin in (PSX, INTENT) else INFERRED

    @property
    def confidence(self) -> float | None:
        return _CONFIDENCE.get(self.origin)

    @property
    def unresolved(self) -> list[str]:
        return [name for kind, name in self.claims if (kind, name) not in self.found]

    @property
    def status(self) -> str:
        """One of STATUSES. Empty for a clause that was read from the code, and so always holds."""
        if self.origin == CODE:
            return ""
        if not self.claims or not self.is_checkable:
            return UNMAPPED
        if not self.found:
            return MISSING
        return PARTIAL if self.unresolved else IMPLEMENTED

    @property
    def place(self) -> str:
        return safe_place(self.file, self.line)

    def data(self) -> dict[str, Any]:
        source = {"kind": self.origin, "file": redact(self.file), "line": self.line or None}
        return {
            "id": self.id,
            "kind": self.kind,
            "text": self.text,
            "claims": {
                kind: [name for k, name in self.claims if k == kind] for kind in CLAIM_KINDS
            },
            "provenance": self.provenance,
            "confidence": self.confidence,
            "sources": [source | {"excerpt": self.text}],
            "status": self.status or None,
            "resolved": [name for _, name in self.found],
            "unresolved": self.unresolved if self.is_checkable else [],
        }


def stable_id(prefix: str, *identity: str) -> str:
    """An id made from what a thing is about, so that adding or moving another leaves it alone."""
    return f"{prefix}-{hashlib.sha256(encode_path(repr(identity))).hexdigest()[:8]}"


def safe_text(text: str) -> str:
    """One short line with no credential."""
    return one_line(redact(text[: 8 * _TEXT_LIMIT]), _TEXT_LIMIT)


@cache
def version() -> str:
    """A checksum of the code outside the atlas that cached answers depend on."""
    return code_version("dna", "search", "base/secrets", "workspace", "operations")
