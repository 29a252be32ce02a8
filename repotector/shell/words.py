"""The placeholders in a command's words, and the expansions that make several words of one."""

import os
import re
from itertools import islice

from repotector.base.paths import LONGEST

UNKNOWN = "\ue000"
"""A placeholder for a part of a word whose value is known only when the line runs."""

MOST_ALTERNATIVES = 200

_OPEN, _COMMA, _CLOSE = "\ue002\ue003\ue004"
UNQUOTED = str.maketrans("{,}", _OPEN + _COMMA + _CLOSE)
"""Marks the braces and commas of unquoted text, which alone can expand."""
_PLAIN = str.maketrans(_OPEN + _COMMA + _CLOSE, "{,}")
_MOST_BRACES = 20
_BEFORE_A_COMMAND = frozenset("! { do then else if time".split())


def without_marks(word: str) -> str:
    return word.translate(_PLAIN)


def brace_alternatives(word: str) -> list[str]:
    """The words that marked braces expand to. If there are too many, one unknown word."""
    if _OPEN not in word or len(word) > LONGEST:
        return [without_marks(word)]
    if word.count(_OPEN) > _MOST_BRACES:
        return [UNKNOWN]
    found, waiting = [], [word]
    while waiting:
        each = waiting.pop()
        start = each.rfind(_OPEN)
        inner, closed, after = each[start + 1 :].partition(_CLOSE)
        if start < 0:
            found.append(without_marks(each))
        elif closed:
            waiting += (each[:start] + choice + after for choice in reversed(_choices(inner)))
        else:
            waiting.append(f"{each[:start]}{{{inner}")
        if len(found) + len(waiting) > MOST_ALTERNATIVES:
            return [UNKNOWN]
    return list(dict.fromkeys(found))


def _choices(inner: str) -> list[str]:
    if _COMMA in inner:
        return inner.split(_COMMA)
    if ends := re.fullmatch(r"(?a)(\d{1,9})\.\.(\d{1,9})", inner):
        low, high = sorted(map(int, ends.groups()))
        width = max(len(end) if end.startswith("0") else 0 for end in ends.groups())
        return [str(each).zfill(width) for each in range(low, high + 1)[: MOST_ALTERNATIVES + 1]]
    if letters := re.fullmatch(r"([a-z])\.\.([a-z])", inner):
        low, high = sorted(map(ord, letters.groups()))
        return list(map(chr, range(low, high + 1)))
    return [UNKNOWN if ".." in inner else f"{{{inner}}}"]


def value_of(parameter: str, variables: dict[str, str]) -> str:
    """What `${parameter}` expands to: a variable, its default, or a part cut from it."""
    cut = re.fullmatch(r"(?a)(\w+)(%%?|##?)(\*?)([^*?[]*)(\*?)", parameter)
    if not cut:
        name, has_default, default = parameter.partition(":?")[0].partition(":-")
        is_unset = name.isidentifier() and name not in os.environ
        return variables.get(name, default if has_default and is_unset else UNKNOWN)
    name, operator, star_before, text, star_after = cut.groups()
    value, is_end = variables.get(name, UNKNOWN), operator[0] == "%"
    inner_star, outer_star = (star_before, star_after) if is_end else (star_after, star_before)
    if UNKNOWN in value + text or inner_star or not text:
        return UNKNOWN
    if not outer_star:
        return value.removesuffix(text) if is_end else value.removeprefix(text)
    # `%` cuts at the last match and `#` at the first. Doubled, each goes on to the farthest.
    split = value.rpartition if operator in ("%", "##") else value.partition
    before, found, after = split(text)
    return (before if is_end else after) if found else value


def loop_of(words: list[str], folder: str) -> tuple[str, list[str]] | None:
    """If this command begins a loop, its variable and at least one value for it."""
    start = next((at for at, word in enumerate(words) if word not in _BEFORE_A_COMMAND), 0)
    keyword, name, *_ = *words[start : start + 2], "", ""
    if keyword not in ("for", "while", "until", "select"):
        return None
    values = []
    for word in words[start + 3 :] if keyword == "for" else ():
        found = glob_matches(word, folder, MOST_ALTERNATIVES) if is_glob(word) else []
        values += found if 0 < len(found) < MOST_ALTERNATIVES else [word]
    return name, values or [UNKNOWN]


def read_by_loop(words: list[str]) -> str:
    """The variable, if this command is `while read NAME`. Otherwise empty."""
    plain = [w for w in words if w not in _BEFORE_A_COMMAND and not w.startswith(("-", "IFS="))]
    return plain[2] if len(plain) == 3 and plain[:2] == ["while", "read"] else ""


def is_glob(word: str) -> bool:
    return any(sign in word for sign in "*?[")


def glob_matches(word: str, folder: str = "", most: int | None = None) -> list[str]:
    """The existing files that a word names, spelled as it spells them."""
    if os.path.lexists(os.path.join(folder, word)):
        return [word]
    if not is_glob(word):
        return []
    import glob

    return sorted(islice(glob.iglob(word, root_dir=folder or None), most))
