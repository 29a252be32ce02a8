"""Which of the options that a document weighs were not chosen, and why."""

from __future__ import annotations

import re
from difflib import SequenceMatcher
from typing import NamedTuple

from repotector.base.text import one_line
from repotector.decisions.options.names import key_of, words_of
from repotector.decisions.options.phrases import option_names
from repotector.decisions.readers.markdown import (
    Document,
    Section,
    bullets,
    plain,
    without_comments,
)
from repotector.decisions.record import FormatError, Option
from repotector.decisions.terms import terms_of

_CONSIDERED = r"(?:considered (?:options|alternatives)|options(?: considered)?)"
_TURNED_DOWN = (
    r"(?:alternatives(?: considered)?|other (?:approaches|options)(?: considered)?"
    r"|rejected(?: (?:options|alternatives))?|alternatives? rejected)"
)
_LABEL = r"(?:\d+|(?-i:[A-Z]))\b"
_NUMBERING = (
    rf"(?i)^(?:(?:option|alternative)\s*({_LABEL})\s*[-\u2013\u2014:.)]*|({_LABEL})[.)](?!\w))\s*"
)
_LABELS_CHOSEN = (
    rf"(?i)(?:options?|alternatives?|(?={_LABEL}$))\s*"
    rf"({_LABEL}(?:\s*(?:,|and|&|\+)\s*(?:option |alternative )?{_LABEL})*)"
)
_LEAST_LIKENESS, _NEARLY_THE_SAME = 0.45, 0.9
_MOST_OPTIONS, _MOST_EXAMINED = 100, 10_000


class _Listed(NamedTuple):
    name: str
    text: str
    labels: set[str]
    """The number or letter that the option is given, or else those of its place in the list."""
    question: int
    """The number of its list. Each list with a lead-in of its own answers a different question."""


def rejected_options(document: Document, choice: str) -> list[Option]:
    """The options that were considered and not chosen.

    If it is unclear which was chosen, only those listed as rejected are given.
    """
    appraised = document.under(document.section("pros and cons.*"))[:_MOST_OPTIONS]
    details = {_unnumbered(each.title): each.whole for each in appraised}
    considered = _listed(document, document.section(_CONSIDERED))
    chosen = [considered[number] for number in _matching(choice, considered)] if choice else []
    answered = {each.question for each in chosen}
    rejected = [each for each in considered if each.question in answered and each not in chosen]
    taken = set(map(key_of, option_names(choice)))
    for each in _listed(document, document.section(_TURNED_DOWN)):
        is_taken = (
            (taken and taken == set(map(key_of, option_names(each.name))))
            or _likeness(choice, each.name) >= _NEARLY_THE_SAME
            or re.search(r"(?i)status:?\W*(chosen|accepted)", each.text)
        )
        if not is_taken:
            rejected.append(each)
    return [
        (one_line(each.name), _drawbacks(each.name, each.text, details), ()) for each in rejected
    ]


def spelled_out(document: Document, choice: str) -> str:
    """The choice in words, where it is given by a label such as "Option 2"."""
    if not re.fullmatch(_LABELS_CHOSEN, choice):
        return choice
    considered = _listed(document, document.section(_CONSIDERED))
    return "; ".join(considered[n].name for n in sorted(_matching(choice, considered))) or choice


def unbracketed(text: str) -> str:
    """Plain text, also without the brackets of a link such as `[Nx]`."""
    return re.sub(r"(?<![\w\]`])\[([^\[\]]+)\]", r"\1", plain(text))


def cut(text: str, separator: str) -> tuple[str, str]:
    """What stands before and after the first match of `separator`."""
    head, *rest = re.split(separator, text, maxsplit=1)
    return head, "".join(rest)


def _listed(document: Document, section: Section | None) -> list[_Listed]:
    """Options as bullets or as subsections, each with what is said of it."""
    if section is None:
        return []
    lists = re.split(r"(?m)^(?=(?:\*\*)?[^\W\d].*:(?:\*\*)?[ \t]*$)", section.text)
    items = [
        (item, *cut(_unnumbered(item), r"(?<!\s)\s++[-\u2013\u2014]\s+|:\s+"), question)
        for question, text in enumerate(lists)
        for item in bullets(text)
    ] or [(each.title, _unnumbered(each.title), each.whole, 0) for each in document.under(section)]
    if len(items) > _MOST_OPTIONS:
        raise FormatError(f"it weighs over {_MOST_OPTIONS} options")
    return [
        _Listed(one_line(name, 1000), text, _labels(written, place), question)
        for place, (written, name, text, question) in enumerate(items)
        if words_of(name) and not name.endswith(":")
    ]


def _labels(option: str, place: int) -> set[str]:
    given = re.match(_NUMBERING, unbracketed(option))
    return {given[1] or given[2]} if given else {str(place + 1), chr(ord("A") + place)}


def _unnumbered(option: str) -> str:
    return re.sub(_NUMBERING, "", unbracketed(option)) or option


def _matching(choice: str, listed: list[_Listed]) -> set[int]:
    """The numbers of the listed options that `choice` means.

    People reword an option when they choose it, name it by number, or choose several.
    """
    named, options = _unnumbered(choice), [each.name for each in listed]
    likeness = [_likeness(named, option) for option in options]
    best = max(likeness, default=0)
    if best < _NEARLY_THE_SAME and (numbered := re.match(_LABELS_CHOSEN, choice)):
        labels = set(re.findall(rf"\b{_LABEL}", numbered[1]))
        return {number for number, each in enumerate(listed) if each.labels & labels}
    if best == 1:
        return {likeness.index(1)}
    spelled = f" {' '.join(words_of(named))} "
    within = {n for n, option in enumerate(options) if f" {' '.join(words_of(option))} " in spelled}
    if best >= _LEAST_LIKENESS:
        return within | {likeness.index(best)}
    terms = terms_of(named)
    shared = [len(terms & terms_of(option)) for option in options]
    most = max(shared, default=0)
    is_clear = shared.count(most) == 1 and 2 * most > len(terms)
    return within | ({shared.index(most)} if is_clear else set())


def _likeness(one: str, other: str) -> float:
    first, second = words_of(one[:1000])[:40], words_of(other[:1000])[:40]
    shared = SequenceMatcher(None, first, second).ratio()
    shorter = min(len(first), len(second))
    is_start = shorter and first[:shorter] == second[:shorter]
    return max(shared, 0.8 + shared / 5 if is_start else 0)


def _drawbacks(name: str, text: str, details: dict[str, str]) -> str:
    closest = max(details, key=lambda title: _likeness(name, title), default="")
    if closest and _likeness(name, closest) >= _LEAST_LIKENESS:
        text = details[closest][:_MOST_EXAMINED]
    text = plain(without_comments(text))
    bad = re.findall(
        r"(?im)^[ \t]*+[-*+\u2022]\s*+(?:bad|cons?)\b[,:]?\s*(?:because\b)?\s*(.+)", text
    )
    is_appraisal = re.search(r"(?im)^[ \t]*+[-*+\u2022]\s*+good\b", text)
    return one_line("; ".join(bad) if bad or is_appraisal else text, 500)
