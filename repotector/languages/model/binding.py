"""Whether the arguments of a call, or the keys of a literal, suit a list of parameters."""

from __future__ import annotations

from collections.abc import Iterable, Sequence

from repotector.base.text import count, show_path
from repotector.languages.model.declarations import (
    EITHER,
    NAMED,
    NAMED_REST,
    POSITIONAL,
    REST,
    Parameter,
)
from repotector.languages.model.references import BUILDS, SPREADS, SPREADS_NAMED, Reference
from repotector.languages.model.values import (
    ALWAYS,
    BREAKS,
    CANNOT_TELL,
    IF_IT_WORKED,
    IT_FITS,
    WRONG_ARGUMENTS,
    Fit,
    Problem,
    Value,
)


def mismatch(parameters: Sequence[Parameter], use: Reference) -> str:
    """How the use fails to fit, as the end of a sentence. Empty if it may fit."""
    kinds = {each.kind for each in parameters}
    slots = [each for each in parameters if each.kind in (POSITIONAL, EITHER)]
    given = len(use.arguments)
    if given > len(slots) and REST not in kinds:
        return f"with {count(given, 'positional argument')}, but it takes {len(slots)}"
    filled = slots[:given]
    by_name = {each.name: each for each in parameters if each.kind in (NAMED, EITHER)}
    for keyword in use.keywords:
        if keyword not in by_name and NAMED_REST not in kinds:
            return f"with `{keyword}`, which it does not take"
        if by_name.get(keyword) in filled:
            return f"with two values for `{keyword}`"
    supplied = {REST, NAMED_REST}
    if use.flags & SPREADS:
        supplied |= {POSITIONAL, EITHER}
    if use.flags & SPREADS_NAMED:
        supplied |= {NAMED, EITHER}
    lacking = [
        f"`{each.name}`"
        for each in (*slots[given:], *(each for each in parameters if each.kind == NAMED))
        if not each.is_optional
        and each.kind not in supplied
        and not (each.name in by_name and each.name in use.keywords)
    ]
    return f"without {', '.join(lacking)}, which it requires" if lacking else ""


def fit_of(use: Reference, callee: Value, overloads: Iterable[Sequence[Parameter]]) -> Fit:
    """A use breaks only if it suits none of the overloads."""
    reasons = [mismatch(parameters, use) for parameters in overloads]
    if not all(reasons):
        return IT_FITS
    return broken_use(use, callee, reasons[-1]) if reasons else CANNOT_TELL


def broken_use(use: Reference, callee: Value, reason: str, rule: str = WRONG_ARGUMENTS) -> Fit:
    """The verdict on a use that does not suit `callee`, naming the place of both."""
    verb = "builds" if use.role == BUILDS else "calls"
    place = f"{show_path(callee.path)}:{callee.declarations[-1].line}"
    message = f"{verb} `{callee.name}` ({place}) {reason}"
    counts = IF_IT_WORKED if callee.is_assumed else ALWAYS
    return Fit(BREAKS, Problem(rule, use.name, use.line, message, callee.symbol, counts))


def accepts_all_calls(old: Sequence[Parameter], new: Sequence[Parameter]) -> bool:
    """Whether `new` is `old` with only optional parameters added, at its end or by name."""
    kept = [each for each in new if each in old]
    added = [each for each in new if each not in old]
    slots_before = [each for each in old if each.kind in (POSITIONAL, EITHER)]
    return (
        kept == list(old)
        and list(new[: len(slots_before)]) == slots_before
        and all(each.is_optional or each.kind in (REST, NAMED_REST) for each in added)
    )
