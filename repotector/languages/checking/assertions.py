"""How much an assertion says, and about what.

Assertion libraries share one vocabulary, so `assertEqual`, `toEqual`, `assert_eq!` and
`qt.Equals` are all read by the same rules.
"""

from __future__ import annotations

import re
from collections.abc import Sequence
from typing import NamedTuple

from repotector.languages.checking.tokens import (
    FALSE,
    NOTHING,
    TRUE,
    Link,
    Tokens,
    chain_of,
    inside,
    is_literal,
    number_of,
    split,
    top_level,
    truth_of,
)

# How much a claim says: nothing, that there is a value, something of it, or all of it.
CONSTANT, WEAK, PARTIAL, EXACT = range(4)
UNKNOWN = 4
"""The strength of a helper or a matcher that we do not know. It is never the weaker one."""
CASE = 5
"""Marks a row of a table of cases."""

RAISED = "(raised)"
"""The subject of every claim that something fails."""

_SIZE = "(size) "
_EMPTY, _BOOLEAN, _TRUTHY = ("empty", 0), ("boolean", 0), ("truthy", 0)
"""Margins that mark claims which many words can spell, so that a respelling is not looser."""
_DEEPEST = 20
_ASSERTS = re.compile(r"(?i)_*(\w+_)?assert|expect(?!ed)|should$|raises$|warns$")
_PREFIX = re.compile(r"^(debug)?(assert|should|expect)?(to(?=.)(have)?(been|be(?=.))?)?")
_NEGATION = re.compile(r"^(is|does)?not(?!hing)|^ne$")
_MATCHERS = {
    "raises": r"(raises|throw|rejects|panics|warns).*|thatthrownby|thatexceptionoftype",
    "true": r"(is)?(true|ok)|truthy|",
    "false": r"(is)?false|falsy",
    "size": r"(has)?(len|length|lengthof|size)",
    "near": r".*(closeto|almostequals?|indelta|inepsilon|allclose|approximately)",
    "above": r"(is)?(greater.*|above|atleast|least|gte?)",
    "below": r"(is)?(less.*|below|atmost|most|lte?)",
    "absent": r"(is)?(null|nullvalue|none|nil|undefined|empty|zero|noerror)",
    "exact": r".*(equals?|equalto|equalvalues|snapshot|exactly|calledwith|oncewith|times|once)"
    r"|eql?|equalerror|error(is|as)|is|be|(is)?same.*|",
    "partial": r".*(contain|include|match|regex|startswith|endswith|prefix|suffix|subset).*"
    r"|(is)?(in|oneof)|(has)?property|anycall",
    "weak": r"defined|exists?|an?|called|(is)?(some|present|err|error|array)|.*(instance|type).*",
}
_WILDCARDS = frozenset(("ANY", "anything", "any", "objectContaining", "stringContaining"))
_ANY_ERROR = frozenset("Exception BaseException Throwable Error RuntimeException".split())
_SIZES = ("len", "length", "size", "count")
_CONVERSIONS = ("str", "String", "string", "repr", "bool", "Boolean")
_COMPARISONS = {
    **dict.fromkeys(("==", "===", "is"), ("exact", False)),
    **dict.fromkeys(("!=", "!=="), ("exact", True)),
    **dict.fromkeys((">", ">="), ("above", False)),
    **dict.fromkeys(("<", "<="), ("below", False)),
    "in": ("partial", False),
    "instanceof": ("weak", False),
}
_OPPOSITE = {"above": "below", "below": "above"}


class Claim(NamedTuple):
    """One thing that an assertion says."""

    strength: int
    subjects: tuple[str, ...] = ()
    """The expressions that it speaks of, with a space between their tokens."""
    margin: tuple[str, float] | None = None
    """A kind of bound or tolerance, and its size. The larger one lets more through."""


def is_assertion_name(name: str) -> bool:
    return _ASSERTS.match(name) is not None


def is_about(new: Claim, old: Claim) -> bool:
    """Whether the two speak of the same value, or one of them of a part of the other's."""
    if _is_bare_call_of(new, old):
        return True
    ours, theirs = ([f" {s.removeprefix(_SIZE)} " for s in each.subjects] for each in (new, old))
    return any(one in other or other in one for one in ours for other in theirs)


def _is_bare_call_of(new: Claim, old: Claim) -> bool:
    """Whether `new` only asks for a true result, of a function whose result `old` spoke of."""

    def callees(claim: Claim) -> set[str]:
        return {each.partition(" ( ")[0] for each in claim.subjects if each.endswith(" )")}

    is_bare = (new.strength, new.margin) == (WEAK, _TRUTHY)
    return is_bare and not callees(new).isdisjoint(callees(old))


def is_looser(new: Claim, old: Claim) -> bool:
    """Whether `new` lets more through than `old`, and clearly speaks of the same value."""
    if UNKNOWN in (new.strength, old.strength) or (old.margin, new.margin) == (_BOOLEAN, _TRUTHY):
        return False
    if _is_bare_call_of(new, old):
        return old.strength == EXACT
    if new.margin and old.margin and new.margin[0] == old.margin[0]:
        return not {*new.subjects}.isdisjoint(old.subjects) and new.margin[1] > old.margin[1]
    for ours in new.subjects:
        for theirs in old.subjects:
            if ours == _SIZE + theirs and new.margin != _EMPTY:
                return min(new.strength, PARTIAL) < old.strength
            is_its_owner = theirs.removeprefix(_SIZE).startswith(f"{ours} ")
            is_its_owner &= not re.search("getClass|__class__|constructor", theirs)
            if theirs in (ours, _SIZE + ours) or (is_its_owner and new.strength == WEAK):
                return new.strength < old.strength
    return False


def claims_of_condition(tokens: Tokens, *, negated: bool = False, depth: int = 0) -> list[Claim]:
    """What it says that a condition holds, or with `negated` that it does not."""
    if not tokens or depth > _DEEPEST:
        return [Claim(UNKNOWN)]

    def of(part: Tokens, *, flipped: bool = False) -> list[Claim]:
        return claims_of_condition(part, negated=negated != flipped, depth=depth + 1)

    if tokens[0] == "(" and (inner := inside(tokens)):
        return of(inner) if len(split(inner)) == 1 else [Claim(CONSTANT)]  # A tuple is true.
    for operators, is_either in ((("or", "||"), not negated), (("and", "&&"), negated)):
        if len(parts := split(tokens, operators)) > 1:
            claims = [claim for part in parts for claim in of(part)]
            if is_either and any(truth_of(part) is (not negated) for part in parts):
                return [Claim(CONSTANT)]
            return [_either(claims)] if is_either else claims
    if tokens[0] == "not":
        return of(tokens[1:], flipped=True)
    for at, token in top_level(tokens):
        if token in _COMPARISONS and at and tokens[at - 1] != "::":
            kind, is_negative = _COMPARISONS[token]
            left, right = tokens[:at], tokens[at + 1 :]
            if left[-1] == "not" or right[:1] == ("not",):
                is_negative = True
                left, right = _without(left, "not"), _without(right, "not")
            return _claims(kind, (left, right), negated != is_negative, depth + 1)
    if tokens[0] == "!":
        return of(tokens[1:], flipped=True)
    return _claims_of_value(tokens, negated, depth + 1)


def _claims_of_value(tokens: Tokens, negated: bool, depth: int) -> list[Claim]:
    if is_literal(tokens):
        return [Claim(CONSTANT)]
    links = chain_of(tokens)
    if links and (arguments := links[-1].arguments) is not None:
        kind, is_negative = _matcher(links[-1].name)
        if kind not in ("", "true", "false", "size", "raises"):
            joints = [at for at, token in top_level(tokens) if token == "."]
            is_method = joints and len(arguments) < 2
            operands = (tokens[: joints[-1]], *arguments) if is_method else arguments
            return _claims(kind, operands, negated != is_negative, depth)
    return [Claim(UNKNOWN if negated else WEAK, (_subject(tokens),), _TRUTHY)]


def _either(claims: list[Claim]) -> Claim:
    weakest = min(claim.strength for claim in claims)
    subjects = tuple(subject for claim in claims for subject in claim.subjects)
    return Claim(max(WEAK, min(weakest, EXACT) - 1), subjects)


def claims_of_call(links: Sequence[Link]) -> list[Claim]:
    """What a chain of calls asserts. Empty if it is no assertion."""
    start = next((at for at, link in enumerate(links) if is_assertion_name(link.name)), None)
    if start is None:
        return []
    (name, arguments), rest = links[start], links[start + 1 :]
    before = tuple(link.name for link in links[:start] if link.name not in ("self", "this"))
    if before and (name == "should" or re.match("assert_(not_)?(called|awaited|any)", name)):
        return _fluent(before, rest or links[start:])
    if name == "expect" and any(link.arguments is not None for link in links[:start]):
        given = (link.arguments or () for link in links[start:] if link.name == name)
        return [_opaque((each,)) for them in given for each in _values(them) if each != ("done",)]
    if arguments is None:  # As in `assert.equal(a, b)`.
        if not rest or rest[-1].arguments is None:
            return []
        if name == "expect" and rest[0].name not in ("soft", "poll", "element"):
            return [_opaque(rest[0].arguments)] if "ssertions" in rest[0].name else []
        called = next(at for at, link in enumerate(rest) if link.arguments is not None)
        (name, arguments), rest = rest[called], rest[called + 1 :]
    assert arguments is not None
    if name == "assertWithMessage" and rest:
        arguments, rest = rest[0].arguments or (), rest[1:]
    if _matcher(name)[0] == "raises":
        return [_raising((*arguments, *(each for link in rest for each in link.arguments or ())))]
    if rest and arguments:
        return _fluent(arguments[0], rest)
    if name in ("expect", "assertThat") and len(arguments) == 1:
        return [Claim(CONSTANT)]
    return claims_of_function(name, arguments)


def claims_of_function(name: str, arguments: tuple[Tokens, ...]) -> list[Claim]:
    """What an assertion says that is one call, such as `assertEqual(a, b)`."""
    kind, negated = _matcher(name)
    if name.lower() in ("assert", "check", "assertthat") and len(arguments) > 1:
        links = chain_of(arguments[1])
        if links and links[-1].name[:1].isalpha():  # As in `Assert(a, qt.Equals, b)`.
            matcher = Link(links[-1].name, (*(links[-1].arguments or ()), *arguments[2:]))
            return _fluent(arguments[0], [matcher])
    return _claims(kind, arguments, negated, 0) if arguments else [Claim(UNKNOWN)]


def _fluent(subject: Tokens, links: Sequence[Link]) -> list[Claim]:
    """The claims of the matchers that follow a subject, as in `expect(a).not.toBe(b)`."""
    claims: list[Claim] = []
    negated = False
    for link in links:
        if link.name == "not":
            negated = True
        elif link.arguments is None and re.match("to[A-Z]", link.name):
            claims.append(Claim(CONSTANT))  # Jest's matchers do nothing until they are called.
        elif link.arguments is not None or link is links[-1]:
            kind, is_negative = _matcher(link.name)
            operands = link.arguments or ()
            if kind == "raises" and not negated:
                claims.append(_raising(operands))
            else:
                claims += _claims(kind, (subject, *operands), negated != is_negative, 0)
    return claims or [Claim(UNKNOWN, (_subject(subject),))]


def _matcher(name: str) -> tuple[str, bool]:
    """The kind of a matcher, empty if we do not know it, and whether its name negates it."""
    word = _PREFIX.sub("", name.lower().replace("_", ""))
    negated = _NEGATION.match(word) is not None
    if negated:
        word = _NEGATION.sub("", word) or "is"
    kind = next((kind for kind, names in _MATCHERS.items() if re.fullmatch(names, word)), "")
    return kind, negated


def _claims(kind: str, operands: tuple[Tokens, ...], negated: bool, depth: int) -> list[Claim]:
    if not operands or not all(operands):
        return [Claim(UNKNOWN)]
    if kind in ("true", "false"):
        return claims_of_condition(operands[0], negated=negated != (kind == "false"), depth=depth)
    pair = operands[:1] if kind == "absent" else operands[:2]
    if kind == "exact" and len(pair) == 2:
        for one, other in (pair, pair[::-1]):
            if len(other) == 1 and other[0] in (*TRUE, *FALSE) and not is_literal(one):
                is_false = negated != (other[0] in FALSE)
                found = claims_of_condition(one, negated=is_false, depth=depth)
                is_plain = [each.margin for each in found] == [_TRUTHY]
                return [found[0]._replace(strength=EXACT, margin=_BOOLEAN)] if is_plain else found
    subjects = tuple(_subject(each) for each in pair if not is_literal(each))
    if kind in ("exact", "near") and len(pair) == 2 and pair[0] == pair[1] and not negated:
        return [Claim(CONSTANT)]
    if not subjects:
        # A project's own assertion may be given only strings, such as a file's name.
        has_string = any(token[0] == '"' for each in pair for token in each)
        return [Claim(CONSTANT if kind and not has_string else UNKNOWN)]
    if kind == "size":
        kind, subjects = "exact", (_SIZE + subjects[0],)
    strength, margin = _strength(kind, operands, negated)
    return [Claim(strength, subjects, margin)]


def _strength(
    kind: str, operands: tuple[Tokens, ...], negated: bool
) -> tuple[int, tuple[str, float] | None]:
    if kind in _OPPOSITE and len(operands) > 1:
        return _bound(_OPPOSITE[kind] if negated else kind, *operands[:2])
    if negated:
        return {"exact": WEAK, "absent": WEAK, "partial": PARTIAL}.get(kind, UNKNOWN), None
    if kind in ("exact", "near") and (tolerance := _tolerance(kind, operands)):
        return PARTIAL, tolerance
    if kind == "exact":
        for each in operands[1:2]:
            if not _WILDCARDS.isdisjoint(each):
                return (WEAK if len(each) <= 6 else PARTIAL), None
        if operands[0][0] in ("typeof", "type"):
            return WEAK, None
    is_empty = any("".join(each) in ("0", "[]", "{}", '"', *NOTHING) for each in operands[1:2])
    if kind == "absent" or (kind == "exact" and is_empty):
        return EXACT, _EMPTY
    return {"exact": EXACT, "partial": PARTIAL, "weak": WEAK}.get(kind, UNKNOWN), None


def _bound(kind: str, left: Tokens, right: Tokens) -> tuple[int, tuple[str, float] | None]:
    if number_of(left) is not None:
        kind, right = _OPPOSITE[kind], left
    limit = number_of(right)
    if limit is None:
        return PARTIAL, None
    strength = WEAK if kind == "above" and limit <= 0 else PARTIAL
    return strength, (kind, -limit if kind == "above" else limit)


def _tolerance(kind: str, operands: tuple[Tokens, ...]) -> tuple[str, float] | None:
    """How far two numbers may differ, as `approx`, `places` or a third argument says."""
    text = " ".join(" ".join(each) for each in operands)
    named = re.search(r"\b(rel|abs|delta|[ar]tol|places) = (\S+)", text)
    third = number_of(operands[2]) if len(operands) > 2 else None
    if kind != "near" and " approx ( " not in f" {text}":
        is_delta = third is not None and "." in "".join(operands[2])
        return ("tolerance", third) if is_delta and third else None
    size = number_of((named[2],)) if named else third
    if size is None:
        return "tolerance", 1e-6
    counts_digits = named[1] == "places" if named else "".join(operands[2]).isdigit()
    return "tolerance", 10 ** -min(size, 99) if counts_digits else size


def _raising(arguments: tuple[Tokens, ...]) -> Claim:
    """A claim that something fails. It says more with the error's type, and with its message."""
    details = _values(arguments)
    has_message = any(token[0] == '"' for each in details for token in each)
    has_message |= any(each[0] == "match" for each in details)
    has_type = bool(details) and _ANY_ERROR.isdisjoint(details[0]) and "," not in details[0]
    return Claim(EXACT if has_message else PARTIAL if has_type else WEAK, (RAISED,))


def _opaque(arguments: tuple[Tokens, ...] | None) -> Claim:
    return Claim(UNKNOWN, tuple(" ".join(each) for each in _values(arguments or ())))


def _values(arguments: tuple[Tokens, ...]) -> list[Tokens]:
    """The arguments that are no functions, whose own assertions are read apart."""
    return [each for each in arguments if not {"=>", "->", "lambda", "function"} & set(each)]


def _subject(tokens: Tokens) -> str:
    """An expression without what only converts it. Its size is marked as such."""
    if tokens[0] in ("await", "typeof", "&") and len(tokens) > 1:
        tokens = tokens[1:]
    if (argument := inside(tokens[1:])) and tokens[0] in (*_SIZES, *_CONVERSIONS, "type"):
        return _SIZE * (tokens[0] in _SIZES) + " ".join(argument)
    bare = tokens[:-2] if tokens[-2:] == ("(", ")") else tokens
    if len(bare) > 2 and bare[-2] == "." and bare[-1] in _SIZES:
        return _SIZE + " ".join(bare[:-2])
    return " ".join(tokens)


def _without(tokens: Tokens, word: str) -> Tokens:
    return tokens[tokens[:1] == (word,) : len(tokens) - (tokens[-1:] == (word,))]
