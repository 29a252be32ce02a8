"""The atlas as `atlas.json`: a function of content alone, one file a line."""

from __future__ import annotations

import json
from typing import Any

from repotector.atlas.atlas import Atlas
from repotector.atlas.files import File
from repotector.atlas.stack import stack_of
from repotector.intent.globs import Globs
from repotector.languages.facts import Facts, Resolution, flag_names

FORMAT_VERSION = 1


def atlas_document(atlas: Atlas, excluded: Globs) -> str:
    files = [file for file in atlas.files() if file.path not in excluded]
    atlas.load_facts(file.path for file in files)
    resolutions = atlas.resolutions()
    encode = json.JSONEncoder(separators=(",", ":"), check_circular=False).encode
    rows = (_row(file, atlas.facts(file.path), resolutions.get(file.path)) for file in files)
    stack = stack_of(atlas)
    head = {
        "version": FORMAT_VERSION,
        "fingerprint": atlas.fingerprint,
        "stack": stack.data(),
        "orientationLite": stack.is_lite,
    }
    return encode(head)[:-1] + ',"files":[\n' + ",\n".join(map(encode, rows)) + "\n]}\n"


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
