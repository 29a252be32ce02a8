"""Briefings as committed files, one a visit, so that they reach other clones and never conflict."""

from __future__ import annotations

import json
import os
import re
from collections.abc import Iterator
from typing import Any

from repotector.base.errors import RepotectorError
from repotector.base.files import OWN_FOLDER, contained, write_inside
from repotector.base.text import one_line, shorten, visible
from repotector.operations.visiting.briefing import Briefing

NOTES_FOLDER = f"{OWN_FOLDER}/visits"
FORMAT_VERSION = 1

_NAME = r"\d{8}T\d{6}Z-([0-9a-f]{12})\.md"
_WORDS = ("who", "model", "purpose", "branch")
_MOST_FILES, _SIZE_LIMIT = 200, 1_000_000


def write_note(root: str, briefing: Briefing) -> str:
    """YAML front matter, then the summary. Each value is JSON, which is YAML too."""
    fields = {
        "version": FORMAT_VERSION,
        "at": briefing.at,
        **{name: getattr(briefing, name) for name in _WORDS},
        "filesTouched": [visible(path) for path in briefing.touched[:_MOST_FILES]],
    }
    head = "".join(f"{k}: {json.dumps(v, ensure_ascii=False)}\n" for k, v in fields.items() if v)
    path = f"{NOTES_FOLDER}/{re.sub('[-:]', '', briefing.at[:19])}Z-{briefing.visit}.md"
    write_inside(root, path, visible(f"---\n{head}---\n\n{briefing.summary}\n").encode())
    return path


def note_paths(root: str) -> dict[str, str]:
    """Each note's path by its visit, newest first. Other files in the folder are not ours."""
    try:
        names = sorted(os.listdir(contained(root, NOTES_FOLDER)), reverse=True)
    except (OSError, RepotectorError):
        return {}
    matches = filter(None, (re.fullmatch(_NAME, name) for name in names))
    return {match[1]: f"{NOTES_FOLDER}/{match[0]}" for match in matches}


def read_note(root: str, visit: str, path: str) -> Briefing:
    """Anyone may have written it. One that cannot be read is listed as that, and hides no other."""
    import yaml

    try:
        with open(contained(root, path), encoding="utf-8-sig", errors="replace") as stream:
            _, head, summary = re.split(r"(?m)^---[ \t]*$", stream.read(_SIZE_LIMIT), maxsplit=2)
        fields = dict(yaml.load(head, yaml.BaseLoader))
    except (OSError, RepotectorError, RecursionError, TypeError, ValueError, yaml.YAMLError):
        return Briefing(visit, _time_in_name(path), incomplete=[f"{path} could not be read"])
    at, who, model, purpose, branch = (
        one_line("".join(_strings([fields.get(key)]))) for key in ("at", *_WORDS)
    )
    return Briefing(
        *(visit, at[:24] or _time_in_name(path), who or "unknown", model, purpose),
        branch=branch,
        summary=shorten(visible(summary).strip(), 4000),
        touched=list(_strings(fields.get("filesTouched"))),
    )


def _time_in_name(path: str) -> str:
    return re.sub(r".*/(....)(..)(..)T(..)(..)(..)Z.*", r"\1-\2-\3T\4:\5:\6Z", path)


def _strings(values: Any) -> Iterator[str]:
    return (each for each in (values if isinstance(values, list) else ()) if isinstance(each, str))
