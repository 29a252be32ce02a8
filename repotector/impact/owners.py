"""Who owns a file, by CODEOWNERS as GitHub and GitLab read it."""

from __future__ import annotations

import re
from collections import defaultdict
from collections.abc import Iterable
from functools import lru_cache
from typing import NamedTuple

from repotector.atlas.atlas import Atlas
from repotector.atlas.blob_cache import Scan
from repotector.base.text import decode, normalised
from repotector.intent.globs import Globs

_PLACES = (".github/CODEOWNERS", "CODEOWNERS", "docs/CODEOWNERS", ".gitlab/CODEOWNERS")
_SECTION = r"\^?\[([^\]]+)\](?:\[\d+\])?(?=\s|$)(.*)"

Rule = tuple[str, str, list[str]]
"""The longest plain stretch of a pattern, the pattern, and its owners."""


class Owner(NamedTuple):
    name: str
    paths: list[str]


def owners_of(atlas: Atlas, paths: Iterable[str]) -> list[Owner]:
    """Those with the most of `paths` first."""
    places = [file.path for file in atlas.files(_PLACES)][:1]
    found = atlas.scan(Scan("owners", read_sections), dict.fromkeys(places, ""))
    sections: list[list[Rule]] = next(iter(found.values()), [])
    owned: defaultdict[str, dict[str, None]] = defaultdict(dict)
    for path in paths:
        for rules in sections:
            # Compiling a pattern is slow, and a large file has thousands.
            likely = (rule for rule in reversed(rules) if rule[0] in path)
            for name in next((names for _, glob, names in likely if _matches(glob, path)), ()):
                owned[name][path] = None
    ranked = sorted(owned, key=lambda name: -len(owned[name]))
    return [Owner(name, list(owned[name])) for name in ranked]


def read_sections(data: bytes | None, _variant: str) -> list[list[Rule]]:
    """In each section the last rule that matches decides. Only GitLab has more than one."""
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
            rules.append((stretch, glob, names or usual))
    return list(sections.values())


def _matches(glob: str, path: str) -> bool:
    if glob == "*":
        return True
    if glob.startswith("/") and set(glob).isdisjoint("*?[{\\"):
        return f"/{path}/".startswith(glob.rstrip("/") + "/")
    # Unlike in gitignore, `docs/*` does not take in the folders inside.
    is_nested = glob.endswith("/*") and path.rpartition("/")[0] in _compiled(glob)
    return path in _compiled(glob) and not is_nested


@lru_cache(maxsize=512)
def _compiled(glob: str) -> Globs:
    try:
        return Globs.of([glob])
    except ValueError:
        return Globs(())  # GitHub skips a malformed line too.
