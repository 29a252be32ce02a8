"""Whether words take a name up, rather than turn it down or merely share its spelling.

No word list can tell the library `requests` from the noun, so the words around it decide.
"""

from __future__ import annotations

import re
from collections.abc import Iterator
from typing import NamedTuple

from repotector.decisions.options.english import reads_as_english
from repotector.decisions.options.names import key_of
from repotector.decisions.terms import terms_of

_MAX_DISTANCE = 120
_END = r"\s*(?:$|[,;:!?)]|\.(?!\w))"
_FOLLOWS_A_NAME = rf"{_END}|\s+(?:for|to|as|in|instead|and|or|here|again|because|when|so|rather)\b"
_ADOPTS = (
    r"\b(?:use|using|adopt(?:ing)?|reintroduce|install|try|pull in|bring (?:in|back)|depend on"
    r"|go (?:with|back to)|(?:switch|migrat|mov|port)(?:e|ing)?(?: \S+){0,4} to"
    r"|(?:replac|swap)\w*(?: \S+){1,4} (?:with|for|by))\s+(?:the\s+)?$"
)
_BUILDS_ON = r"\b(?:buil[dt](?: \S+){0,3} on(?: top of)?|rewrite(?: \S+){1,3} in)\s+$"
_INSTALLS = (
    r"\b(?:pip3?|pipx|pipenv|poetry|uv|pdm|conda|npm|pnpm|yarn|bun|cargo|gem|go|bundle)"
    r"\s+(?:install|add|i|get)\s+(?:[-@\w./=<>^~]+\s+)*[\"']?$"
    r"|\b(?:import_module|__import__)\(\s*[\"']$|^\s*image:\s*[\"']?(?:[\w.-]+/)*$|<script\b.*/$"
)
_TURNS_DOWN = (
    r"\b(?:(?<!why )not|never|no|neither|cannot|\w+n['\u2019]t|[dw]ont|without|avoid\w*|instead of"
    r"|rather than|unlike|remov\w+|drop\w*|uninstall\w*|delet\w+|replac\w+|swap\w*(?! to)|stop"
    r"|rid of|away from|off|(?:prefer|cho+s|pick|favou?r|use|using)\w*(?: \S+){1,4} over"
    r"|(?:switch|migrat|mov|port)\w*(?: \S+){0,3} from)"
    r"(?:\s+(?:the|an?|all|any|our|old|last|longer|remaining|existing|unused|of|on|to|or|be"
    r"|us(?:e|es|ing|age)|(?:add|adopt|import|install|need|want|rely|depend)(?:s|ing)?|dependency"
    r"|(?:re)?introduc(?:e|ing)|(?:bring|pull)(?:ing)? (?:in|back)|need for|going|pip|npm))*"
    # The earlier items of a list, and the start of a path.
    r"(?:(?:\s+[\w.@/-]+,)*\s+[\w.@/-]+,?\s+(?:n?or|and))?\s+(?:\S+/)?$"
)
_IS_TURNED_DOWN = (
    r"(?s)\s+(?:is|was|has been)\s+(?:already\s+)?(?:rejected|ruled out|banned|forbidden"
    r"|not (?:an option|allowed|needed))\b(?!.*\b(?:but|however|it|anyway|re(?:consider|visit)))"
)
_IS_TROUBLE = (
    r"\b(?:deal\w*|cop\w+|up|wrong|help|\w*(?:problem|issue|bug|flood|server)\w*)\s+with\s+$"
)
_CITES_A_RULING = r"\b(?:reject\w*|ruled out|supersed\w+|closed|banned|forbidden|adr[- ]?\d+)\b"
_IS_SOFTWARE = r"\s+(?:library|package|framework|lib|dependency|crate|gem|orm|sdk)\b"
_CALLED = r"\.[A-Za-z]\w*\(|://"


class Mention(NamedTuple):
    before: str
    spelling: str
    after: str

    def follows(self, pattern: str) -> bool:
        return re.search(pattern, self.before.rstrip("`"), re.IGNORECASE) is not None

    def precedes(self, pattern: str) -> bool:
        return re.match(pattern, self.after.lstrip("`"), re.IGNORECASE) is not None

    @property
    def is_whole(self) -> bool:
        """Whether the mention is a whole name, and not part of a path, an identifier or a longer
        name."""
        return not self.follows(r"[\w./-]$") and not self.precedes(r"[-_/]\w")


def _mentions(text: str, name: str) -> Iterator[Mention]:
    spelled = "[ ._/-]?".join(map(re.escape, key_of(name)))
    for found in re.finditer(rf"(?i)(?<![^\W_])@?{spelled}(?:\.?js)?(?![^\W_])", text):
        start, end = found.span()
        mention = Mention(
            text[max(0, start - _MAX_DISTANCE) : start], found[0], text[end : end + _MAX_DISTANCE]
        )
        if not mention.follows(_TURNS_DOWN) and not mention.precedes(_IS_TURNED_DOWN):
            yield mention


def is_taken_up_in_file(line: str, name: str) -> bool:
    """Whether a line of a file installs, calls or adopts `name`. A mere mention is innocent."""
    if re.search(_CITES_A_RULING, line, re.IGNORECASE):
        return False
    for mention in _mentions(line, name):
        if mention.follows(_INSTALLS) and not mention.precedes(r"[-_]"):
            return True
        is_adopted = mention.follows(_ADOPTS)
        if mention.is_whole and is_adopted and mention.precedes(_IS_SOFTWARE):
            return True
        is_used = mention.precedes(_CALLED) or (is_adopted and mention.precedes(_FOLLOWS_A_NAME))
        if mention.is_whole and is_used and not reads_as_english(name):
            return True
    return False


def is_proposed_in_plan(plan: str, name: str) -> bool:
    """Whether a plan proposes `name`. Unless it is an English word, naming it is enough."""
    if key_of(plan) == key_of(name):
        return True
    for mention in _mentions(plan, name):
        if mention.follows(_INSTALLS):
            return True
        if not reads_as_english(mention.spelling) and not reads_as_english(name):
            if not _reads_as_a_noun(mention):
                return True
        elif mention.is_whole and _names_software(mention, name):
            return True
    return False


def is_named_as_a_means(plan: str, name: str) -> bool:
    """Whether it follows "with" or "via", which may be the library or the everyday word."""
    return any(
        mention.is_whole
        and mention.follows(r"\b(?:with|via)\s+$")
        and not mention.follows(_IS_TROUBLE)
        and mention.precedes(_FOLLOWS_A_NAME)
        for mention in _mentions(plan, name)
    )


def _reads_as_a_noun(mention: Mention) -> bool:
    is_counted = mention.follows(r"\b(?:an?|the|each|every|all|these|those|many|incoming)\s+$")
    ends_phrase = mention.precedes(rf"{_END}|\s+(?:of|from|to|that|are|is|in|by)\b")
    return mention.spelling.islower() and is_counted and ends_phrase


def _names_software(mention: Mention, name: str) -> bool:
    spelling = mention.spelling
    is_in_title = mention.follows(r"\w\s+(?-i:[A-Z])\w*\s+$") and not mention.follows(_ADOPTS)
    is_marked = (
        mention.before.endswith("`")
        or spelling.lower().endswith("js")
        or (spelling[0].isupper() and mention.follows(r"\w\s+$") and not is_in_title)
        or mention.precedes(rf"{_IS_SOFTWARE}|\s+module\b|{_CALLED}|\(\)|[=<>~]=\d|@\d|\s+import\b")
        or mention.precedes(r"(?-i:\.[A-Z][a-z])")
        or (mention.follows(r"\ban?\s+$") and mention.precedes(r"\s+(?:app|server|endpoint)\b"))
        or mention.follows(r"\bimport\s+$|\b(?:from\s+|require\()[\"']$")
    )
    if is_marked or (" " in name and not all(map(reads_as_english, name.split()))):
        return True
    if mention.follows(r"\bthe\s+$"):
        return False
    if mention.follows(r"\badd(?:ing)?\s+$"):
        home = r"(?:the |our )?(?:requirements|dep|package|pyproject|project)"
        return mention.precedes(rf"{_END}|\s+(?:as|for|back|and|to {home})")
    is_adopted = mention.follows(rf"{_ADOPTS}|{_BUILDS_ON}")
    return is_adopted and mention.precedes(
        rf"{_FOLLOWS_A_NAME}|\s+(?:with|on|directly|if|since|but)\b"
    )


def is_turned_down(sentence: str, terms: set[str]) -> bool:
    """Whether the first word with one of these terms is spoken against."""
    words = (word for word in re.finditer(r"\w+", sentence) if terms_of(word[0]) & terms)
    first = next(words, None)
    return first is not None and Mention(sentence[: first.start()], "", "").follows(_TURNS_DOWN)
