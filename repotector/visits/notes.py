"""Stores briefings as files to commit, so that they reach other clones.

Each visit has a file of its own, so they never conflict.
"""

from __future__ import annotations

import json
import os
import re

from repotector.base.errors import RepotectorError
from repotector.base.files import OWN_FOLDER, contained, write_inside
from repotector.base.scrubbing import SUMMARY_LIMIT, scrubbed
from repotector.base.secrets import redact
from repotector.base.text import one_line, visible
from repotector.visits.briefing import Briefing

NOTES_FOLDER = f"{OWN_FOLDER}/visits"
FORMAT_VERSION = 1

_NAME = r"\d{8}T\d{6}Z-([0-9a-f]{12})\.md"
_WORDS = ("who", "model", "purpose", "branch")
_MOST_FILES = 200
_SIZE_LIMIT = 1_000_000
_DEEPEST = 8
_TIME = r"\d{4}-\d\d-\d\dT\d\d:\d\d:\d\d(\.\d{3})?Z"


def write_note(root: str, briefing: Briefing) -> str:
    """Write the briefing as a note, and return its path.

    A note is YAML front matter followed by the summary. Each value is written as JSON, which is
    valid YAML too.
    """
    fields = {
        "version": FORMAT_VERSION,
        "at": briefing.at,
        **{name: getattr(briefing, name) for name in _WORDS},
        "filesTouched": [redact(visible(path)) for path in briefing.touched[:_MOST_FILES]],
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
    """The briefing in a note, which anyone may have written.

    An unreadable note gives a briefing that says so, and so does not hide the other notes.
    """
    try:
        with open(contained(root, path), encoding="utf-8-sig", errors="replace") as stream:
            return parse_note(stream.read(_SIZE_LIMIT), visit, _time_in_name(path))
    except (OSError, RepotectorError, ValueError) as error:
        cause = f": {error}" if isinstance(error, ValueError) else ""
        return Briefing(visit, _time_in_name(path), incomplete=[f"{path} could not be read{cause}"])


def parse_note(text: str, visit: str, named_at: str) -> Briefing:
    """The briefing in a note's text.

    Raises ValueError, with the cause, if the text is malformed. `named_at` is the time in the
    file's name, which is used if the note gives none.
    """
    if re.search(r"(?m)^<{7} ", text) and re.search(r"(?m)^>{7} ", text):
        raise ValueError("it holds conflict markers")
    parts = re.split(r"(?m)^---[ \t]*$", text, maxsplit=2)
    if len(parts) < 3:
        raise ValueError("it has no front matter between two lines of ---")
    _, head, body = parts
    fields = _fields(head)

    def line(key: str) -> str:
        return one_line(_cleaned(" ".join(fields.get(key, ())), 300), 300)

    return Briefing(
        visit,
        at=line("at") if re.fullmatch(_TIME, line("at")) else named_at,
        who=line("who") or "unknown",
        model=line("model"),
        purpose=line("purpose"),
        branch=line("branch"),
        summary=_cleaned(body, SUMMARY_LIMIT),
        touched=fields.get("filestouched", []),
    )


def _fields(head: str) -> dict[str, list[str]]:
    """The texts under each key. Read as a stream, so no nesting or alias can make it slow."""
    import yaml

    from repotector.languages import bounded_yaml

    fields: dict[str, list[str]] = {}
    values: list[str] | None = None  # None while a key is expected.
    try:
        for event, depth in bounded_yaml.events(head, _DEEPEST):
            if isinstance(event, yaml.AliasEvent):
                raise ValueError("its front matter has an alias")
            if isinstance(event, yaml.ScalarEvent):
                if values is None:
                    values = fields[event.value.lower()] = []
                    continue
                values.append(event.value)
            if depth == 1:
                values = None
    except bounded_yaml.LimitError:
        raise ValueError("its front matter is nested too deeply") from None
    except yaml.YAMLError:
        raise ValueError("its front matter is not valid YAML") from None
    return fields


def _cleaned(words: str, limit: int) -> str:
    """The words, redacted and cut to `limit`.

    More than that is searched, so that a secret that begins within the limit is still seen whole.
    """
    return scrubbed(words.strip()[: 4 * limit], limit)


def _time_in_name(path: str) -> str:
    return re.sub(r".*/(....)(..)(..)T(..)(..)(..)Z.*", r"\1-\2-\3T\4:\5:\6Z", path)
