"""Where a text breaks the intent's canon rules. It needs no atlas, so hooks can afford it."""

from __future__ import annotations

import re
from collections.abc import Iterable
from functools import cache

from repotector.base.errors import RepotectorError
from repotector.base.files import is_own_path
from repotector.base.hints import TYPE_CHECKING, NamedTuple
from repotector.base.text import one_line

if TYPE_CHECKING:
    import regex

    from repotector.intent.intent import Intent
    from repotector.intent.schema import CanonRule

TIME_LIMIT_SECONDS = 1.0
MOST_MATCHES = 100_000
LONGEST_PATTERN = 50_000

_PROSE_ENDINGS = (".md", ".mdx", ".markdown", ".rst", ".adoc", ".txt")
# What JavaScript spells otherwise, and the other escapes and classes so that they are stepped over.
_SYNTAX = (
    r"(?s)\\k<\w+>|\\u\{\w+\}|\\c[A-Za-z]|\\[pPN]\{[^{}]*\}|\\.|\[\^\](?!\])|\{(?!\d*+,?\d*\})"
)
# An escape, a class, the least count of a repeat, or one character.
_TOKEN = r"(?s)\\.|\[\^?\]?(?:\\.|[^\]])*+\]?|\{(\d+),?\d*\}|."


class PatternError(RepotectorError):
    """A rule could not be applied, so nothing is known of the text."""


class Violation(NamedTuple):
    rule: CanonRule
    line: int
    start: int
    end: int
    """Where the match ends. Both offsets are in the text without a BOM and with LF line ends."""

    @property
    def message(self) -> str:
        """The rule's id and reason. It never quotes the matched text, which may hold a secret."""
        reason = self.rule["message"] or f"matches /{self.rule['pattern']}/"
        return f"{one_line(self.rule['id'], 60)}: {one_line(reason, 300)}"


def rules_for(intent: Intent, path: str) -> list[CanonRule]:
    """The rules that apply to a file.

    A rule with no paths skips prose, which may name what it bans.
    """
    rules = intent.data["canonRules"]
    if not rules or is_own_path(path) or path in intent.excluded:
        return []
    is_prose = path.lower().endswith(_PROSE_ENDINGS)

    def applies(rule: CanonRule) -> bool:
        return path in intent.globs(rule["paths"]) if rule["paths"] else not is_prose

    return list(filter(applies, rules))


def violations(
    rules: Iterable[CanonRule], text: str, seconds: float = TIME_LIMIT_SECONDS
) -> list[Violation]:
    """Every match. Raises PatternError for a rule that is invalid or runs past a limit."""
    text = text.removeprefix("\ufeff").replace("\r\n", "\n")
    return [violation for rule in rules for violation in _apply(rule, text, seconds)]


def _apply(rule: CanonRule, text: str, seconds: float) -> list[Violation]:
    name = f'canon rule "{one_line(rule["id"], 60)}"'
    try:
        matches = _compile(rule["pattern"], rule["flags"]).finditer(text, timeout=seconds)
        spans = [match.span() for match in matches]
    except ValueError as error:
        raise PatternError(f"{name} is invalid: {error}", "mend it in the intent") from None
    except (TimeoutError, MemoryError):
        raise PatternError(
            f"{name} ran past its limit of {seconds:g} s",
            "rewrite the pattern so that no text can match it in many ways, as in (a|aa)+",
        ) from None
    # A pattern that only looks around speaks of the whole file, and may fit at every place.
    spans = [span for span in spans if span[0] < span[1]] or spans[:1]
    if len(spans) > MOST_MATCHES:
        raise PatternError(
            f"{name} matches more than {MOST_MATCHES:,} times", "narrow its pattern or its paths"
        )
    found = []
    line, position = 1, 0
    for start, end in spans:
        # A leading `^\s*` also takes the blank lines above.
        start = max(start, min(end - len(text[start:end].lstrip()), end - 1))
        line += text.count("\n", position, start)
        position = start
        found.append(Violation(rule, line, start, end))
    return found


@cache
def _compile(pattern: str, flags: str) -> regex.Pattern[str]:
    import regex

    meanings = {"i": regex.I, "m": regex.M, "s": regex.S} | dict.fromkeys("dguvy", 0)
    if unknown := sorted(set(flags) - set(meanings)):
        raise ValueError(f'unknown flag "{unknown[0]}"')
    try:
        translated = re.sub(_SYNTAX, lambda match: _from_javascript(match[0]), pattern)
        if max(len(pattern), _unrolled_length(translated)) > LONGEST_PATTERN:
            raise ValueError(f"with its repeats written out, it is over {LONGEST_PATTERN:,} long")
        return regex.compile(translated, sum(meanings[flag] for flag in set(flags)))
    except (regex.error, OverflowError, RecursionError) as error:
        raise ValueError(error) from None


def _unrolled_length(pattern: str) -> int:
    """The pattern's length with counted repeats written out, as the engine does.

    A pattern such as `((a{999}){999}){999}` would fill the memory.
    """
    groups, last = [0], 0
    for token in re.finditer(_TOKEN, pattern):
        if token[1]:
            groups[-1] += min(last * max(int(token[1]) - 1, 0), LONGEST_PATTERN)
        elif token[0] == "(":
            groups.append(0)
        else:
            last = groups.pop() if token[0] == ")" and len(groups) > 1 else 1
            groups[-1] += last
    return sum(groups)


def _from_javascript(syntax: str) -> str:
    if syntax.startswith("\\k<"):
        return "\\g" + syntax[2:]
    if syntax.startswith("\\u{"):
        return f"\\U{int(syntax[3:-1], 16):08x}"
    if syntax.startswith("\\c") and len(syntax) == 3:
        return f"\\x{ord(syntax[2]) % 32:02x}"
    # Unescaped, the engine would take `{e}` as a request for fuzzy matching.
    return {"[^]": r"[\s\S]", "{": r"\{"}.get(syntax, syntax)
