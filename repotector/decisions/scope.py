"""A record's scope: files, folders and globs.

A plain path starts at the record's base, as in Metatron. Globs mean what they do in the intent,
and a scope also covers the name that its brackets spell out.
"""

from __future__ import annotations

import re
from collections.abc import Sequence

from repotector.base.paths import follow, is_within, join
from repotector.decisions.record import Record
from repotector.intent.globs import LONGEST, Rule, compile_glob, expand_braces

_EVERYWHERE = ("", ".", "global")


def is_glob(pattern: str) -> bool:
    has_wildcard = "*" in pattern or "?" in pattern
    return has_wildcard or pattern[:1] == "!" or _has_braces(pattern) or _has_range(pattern)


def _has_range(pattern: str) -> bool:
    """Whether it has a set such as `[0-9]`. Other brackets alone leave a path a plain one."""
    return "[" in pattern and bool(re.search(r"\[(?:[!^]|(?:\w-\w)+\])", pattern))


def _has_braces(pattern: str) -> bool:
    return "," in pattern.partition("{")[2].partition("}")[0]


def is_file_reference(source: str) -> bool:
    """Whether a record's source is a file, and not a link, a commit or a ticket."""
    return ("/" in source or "." in source) and not re.search(r"[\s:#]", source)


def from_root(written: str, base: str) -> str:
    """A path or glob that was written in `base`, made relative to the root.

    It is empty if it means everywhere. Raises ValueError if it is malformed.
    """
    if "\0" in written or len(written) > LONGEST:
        raise ValueError(f"{written[:80]!r} is no path")
    sign = "!" if written.startswith("!") else ""
    pattern = written.removeprefix(sign).replace("\\", "/").strip()
    if pattern.strip("/").lower() in _EVERYWHERE:
        return ""
    if base and is_glob(pattern) and "/" not in pattern.rstrip("/"):
        pattern = f"**/{pattern}"
    path = follow("" if is_within(pattern.lstrip("/"), base) else base, pattern)
    if path is None:
        raise ValueError(f"{written!r} leads out of the repository")
    scope_rules([sign + path])
    return sign + path


def scope_rules(scope: Sequence[str]) -> tuple[Rule, ...]:
    """The regexes that match a scope. Raises ValueError for a malformed glob."""
    rules: list[Rule] = []
    for pattern in scope:
        path = pattern.removeprefix("!")
        if is_glob(path):
            rules += compile_glob(pattern.replace("[", r"\[").replace("]", r"\]"))
            rules += _with_sets(pattern) if "[" in pattern else ()
        else:
            rules.append((f"^{re.escape(path)}(?:/|\\Z)", path == pattern))
    return tuple(rules)


def _with_sets(pattern: str) -> list[Rule]:
    try:
        return compile_glob(pattern)
    except ValueError:
        return []  # Brackets that are no valid set can only be part of a name.


def required_texts(scope: Sequence[str]) -> tuple[str, ...]:
    """Texts of which every path in `scope` holds at least one.

    They are far cheaper to test than a regex.
    """
    plain = (each for pattern in scope if pattern[0] != "!" for each in expand_braces(pattern))
    return tuple(max(re.split(r"/?[*?]+/?|\[.*\]", each), key=len) for each in plain)


def stem_of(pattern: str) -> str:
    """The deepest file or folder that holds all that `pattern` matches."""
    if not is_glob(pattern):
        return pattern
    from repotector.intent.glob_syntax import bracket_readings

    plain = re.split(r"[*?{!]|(?<!\\)\[", bracket_readings(pattern)[-1])[0]
    return plain.replace("\\[", "[").rpartition("/")[0]


def stems(record: Record) -> list[str]:
    """The files and folders that hold all of a record's scope."""
    return [stem_of(each) for each in record.scope if each[0] != "!"] or [record.base]


def may_overlap(one: Record, other: Record) -> bool:
    """Whether some file could be in the scope of both."""
    return any(is_within(a, b) or is_within(b, a) for a in stems(one) for b in stems(other))


def closeness(record: Record, wanted: str) -> int:
    """How specifically `record` is about a file, a folder or a glob. 0 if it is not."""
    area = stem_of(wanted)
    if not record.scope:
        return 0
    if record.applies_to(wanted) or (area and record.applies_to(join(area, "_"))):
        depths = [stem.count("/") + 1 for stem in stems(record) if stem and is_within(area, stem)]
        return max(depths, default=0) + (4 if wanted in record.scope else 2)
    if is_glob(wanted):
        rules = [regex for regex, _ in scope_rules([wanted])]
        return int(any(re.search(regex, stem) for regex in rules for stem in stems(record)))
    return int(any(stem != area and is_within(stem, area) for stem in stems(record)) or not area)
