"""The rules of a repository's CODEOWNERS file, as GitHub and GitLab read it."""

from __future__ import annotations

import re

from repotector.atlas.atlas import Atlas
from repotector.atlas.blob_cache import Scan
from repotector.base.text import decode, normalised

_PLACES = (".github/CODEOWNERS", "CODEOWNERS", "docs/CODEOWNERS", ".gitlab/CODEOWNERS")
_SECTION = r"\^?\[([^\]]+)\](?:\[\d+\])?(?=\s|$)(.*)"

Rule = tuple[str, str, list[str], str]
"""The longest plain stretch of a pattern, the pattern, its owners, and the line as written."""


def codeowners(atlas: Atlas) -> tuple[str, list[list[Rule]]]:
    """The path of the file that counts and its rules, section by section. Empty without one."""
    places = [file.path for file in atlas.files(_PLACES)][:1]
    found = atlas.scan(Scan("codeowners", read_sections), dict.fromkeys(places, ""))
    return next(iter(found.items()), ("", []))


def read_sections(data: bytes | None, _variant: str) -> list[list[Rule]]:
    """The rules of each section of the file.

    In each section the last rule that matches decides. Only GitLab has more than one.
    """
    sections: dict[str, list[Rule]] = {"": []}
    rules = sections[""]
    usual: list[str] = []
    for written in decode(normalised(data or b"")).splitlines():
        line = re.sub(r"(^|\s)#.*", "", written).strip()
        if section := re.fullmatch(_SECTION, line):
            rules, usual = sections.setdefault(section[1].lower(), []), section[2].split()
        elif line:
            glob, *names = re.split(r"(?<!\\)\s+", line)
            stretch = max(re.split(r"[*?\\]|[\[{].*", glob), key=len).strip("/")
            rules.append((stretch, glob, names or usual, written.strip()))
    return list(sections.values())
