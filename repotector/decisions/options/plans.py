"""Whether a plan, in words, proposes a closed option."""

from __future__ import annotations

import re

from repotector.decisions.index import Index
from repotector.decisions.options.english import PURPOSES, reads_as_english
from repotector.decisions.options.mentions import (
    is_named_as_a_means,
    is_proposed_in_plan,
    is_turned_down,
)
from repotector.decisions.options.names import key_of, words_of
from repotector.decisions.options.ruling import Ruling
from repotector.decisions.record import CONFIRMED
from repotector.decisions.terms import terms_of

_LEAST_SHARED = 0.75
# Fewer words than this, out of an ADR, say nothing without the ADR's subject.
_FEWEST_TO_STAND_ALONE = 3


def rulings_on(index: Index, plan: str) -> tuple[list[Ruling], list[Ruling]]:
    """The rulings that a plan goes against, confirmed ones first, and those that it may."""
    letters = "".join(words_of(plan))
    sentences = [(each, terms_of(each)) for each in re.split(r"[.;!?]\s|\n", plan)]
    subject = terms_of(plan)
    closed: list[Ruling] = []
    unclear: list[Ruling] = []
    for ruling in map(Ruling._make, index.rulings()):
        names = [name for name in ruling.closed_option.names if key_of(name) in letters]
        means = [name for name in names if is_named_as_a_means(plan, name)]
        is_proposed = (
            any(is_proposed_in_plan(plan, name) for name in names)
            or any(_is_the_library(name, ruling, subject) for name in means)
            or any(_describes(ruling, *each) for each in sentences)
        )
        if (is_proposed or means) and (_stands_alone(ruling) or subject & _subject(ruling)):
            (closed if is_proposed else unclear).append(ruling)
    return sorted(closed, key=lambda ruling: ruling.record.status != CONFIRMED), unclear


def _is_the_library(name: str, ruling: Ruling, subject: set[str]) -> bool:
    """Whether "with NAME" means the library.

    Unlike "with click", "with requests" is also plain English, so the plan must then fit the
    library's purpose.
    """
    purpose = PURPOSES.get(name.lower())
    return purpose is None or bool(subject & (terms_of(purpose) | _subject(ruling)))


def _describes(ruling: Ruling, sentence: str, terms: set[str]) -> bool:
    """Whether the sentence proposes an option that is an approach.

    It must hold nearly all of the option's words, and fit it better than it fits what was chosen.
    """
    if any(" " not in name for name in ruling.closed_option.names):
        return False
    option = terms_of(ruling.closed_option.option)
    shared = option & terms
    if not shared or len(shared) < _LEAST_SHARED * len(option):
        return False
    chosen = terms_of(ruling.record.choice)
    telling = shared - chosen
    is_choice = chosen <= terms and len(chosen) >= len(shared)
    if len(option) == 1 and key_of(sentence) != key_of(ruling.closed_option.option):
        return False
    return bool(telling) and not is_choice and not is_turned_down(sentence, shared)


def _stands_alone(ruling: Ruling) -> bool:
    closed_option = ruling.closed_option
    is_product = any(" " not in name and not reads_as_english(name) for name in closed_option.names)
    is_long = len(terms_of(closed_option.option)) >= _FEWEST_TO_STAND_ALONE
    return not closed_option.is_inferred or is_product or is_long


def _subject(ruling: Ruling) -> set[str]:
    record = ruling.record
    return terms_of(f"{record.title} {record.choice}") - terms_of(ruling.closed_option.option)
