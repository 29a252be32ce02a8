"""Renders the atlas as `atlas.json`, one file a line.

The text depends on the files' content alone.
"""

from __future__ import annotations

import json
import re
from typing import Any

from repotector.atlas.atlas import Atlas
from repotector.atlas.files import File
from repotector.atlas.stack import stack_of
from repotector.base.secrets.redaction import redact_json, redactions_of
from repotector.intent.globs import Globs
from repotector.languages.facts import Facts, Resolution, flag_names

FORMAT_VERSION = 1

# A name or signature with no digit and no quote holds neither a key nor a password.
_MAY_HOLD_VALUE = re.compile(r"[0-9\"'`]")


def atlas_document(atlas: Atlas, excluded: Globs) -> str:
    """The document, redacted. Searching all of its megabytes would take as long as making it."""
    files = [file for file in atlas.files() if file.path not in excluded]
    atlas.load_facts(file.path for file in files)
    resolutions = atlas.resolutions()
    encode = json.JSONEncoder(separators=(",", ":"), check_circular=False).encode
    sources = [(file, atlas.facts(file.path), resolutions.get(file.path)) for file in files]
    texts = [_free_texts(*each) for each in sources]
    secret = redactions_of(sorted(set().union(*texts))).keys()
    rows = (
        encode(_row(*each)) if secret.isdisjoint(own) else redact_json(encode(_row(*each)))
        for each, own in zip(sources, texts, strict=True)
    )
    stack = stack_of(atlas)
    head = {
        "version": FORMAT_VERSION,
        "fingerprint": atlas.fingerprint,
        "stack": stack.data(),
        "orientationLite": stack.is_lite,
    }
    return redact_json(encode(head))[:-1] + ',"files":[\n' + ",\n".join(rows) + "\n]}\n"


def _free_texts(file: File, facts: Facts | None, resolution: Resolution | None) -> list[str]:
    """The parts of a file's row that can hold a secret."""
    texts = [file.path, file.purpose]
    if facts:
        code = [f"{each.name}\n{each.signature}" for each in facts.definitions]
        taken = [name for each in facts.imports for name, _ in each.names]
        texts += filter(_MAY_HOLD_VALUE.search, [*code, *facts.exports, *taken])
        texts += [each.specifier for each in facts.imports]
    if resolution:
        texts += [link.target for link in resolution.links]
    return texts


def _row(file: File, facts: Facts | None, resolution: Resolution | None) -> dict[str, Any]:
    row: dict[str, Any] = {
        "path": file.path,
        "language": file.language or None,
        "kind": file.kind,
        "state": file.state,
    }
    if facts is None:
        return row
    resolution = resolution or Resolution()
    return row | {
        "lines": file.lines,
        "purpose": file.purpose,
        "definitions": [
            {"name": name, "kind": kind, "line": line, "endLine": end, "signature": signature}
            for name, kind, line, end, signature, *_ in facts.definitions
        ],
        "exports": facts.exports,
        "imports": [
            {
                "specifier": link.specifier,
                "path": link.target,
                "line": link.line,
                "names": [name for name, _ in link.names],
                "flags": flag_names(link.flags),
            }
            for link in resolution.links
        ],
        "unresolved": [{"specifier": u.specifier, "line": u.line} for u in resolution.unresolved],
        "external": [name for name, _ in resolution.external],
    }
