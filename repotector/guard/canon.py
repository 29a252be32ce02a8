"""Finds the violations of blocking canon rules that an edit would add."""

from __future__ import annotations

import re
from collections import Counter

from repotector.base.hints import TYPE_CHECKING
from repotector.gates.canon_patterns import Violation, rules_for, violations

if TYPE_CHECKING:
    from repotector.guard.agent import Agent
    from repotector.guard.event import Draft
    from repotector.intent.schema import CanonRule

# `re` reads these otherwise than the gate's engine, or has no time limit for them.
_NOT_FOR_RE = ("[^]", "[[", "[:", "&&", "~~", "||", "--", ")*", ")+", "){")


def new_violations(agent: Agent, draft: Draft) -> list[Violation]:
    """The violations that the draft has and the file does not."""
    intent, scope = agent.load_intent(), agent.load_intent().data["scope"]
    if not agent.blocks("canon") or (scope and draft.path not in intent.globs(scope)):
        return []
    blocking = (rule for rule in rules_for(intent, draft.path) if rule["severity"] == "error")
    rules = [rule for rule in blocking if _may_add_match(rule, draft)]
    found = violations(rules, draft.after)
    if not found:
        return []
    old = Counter(_identity(each, draft.before) for each in violations(rules, draft.before))
    old_lines = set(draft.before.split("\n"))
    lines = draft.after.split("\n")
    new = []
    # The old ones are matched off first against lines that the edit leaves alone.
    for violation in sorted(found, key=lambda each: lines[each.line - 1] not in old_lines):
        identity = _identity(violation, draft.after)
        old[identity] -= 1
        if old[identity] < 0:
            new.append(violation)
    return new


def _identity(violation: Violation, text: str) -> tuple[str, str]:
    return violation.rule["id"], text[violation.start : violation.end]


def _may_add_match(rule: CanonRule, draft: Draft) -> bool:
    """Whether the edit may add a match of the rule.

    This is a quick first look with `re`, because importing the gate's own engine costs more than
    starting Python.
    """
    pattern = rule["pattern"]
    repeats = sum(map(pattern.count, "*+{"))
    if repeats > 2 or any(syntax in pattern for syntax in _NOT_FOR_RE):
        return True
    flags = "".join(f"(?{flag})" for flag in rule["flags"] if flag in "ims")
    try:
        # Without a leading `\b` it can skip ahead to the first letters.
        if not re.search(flags + pattern.removeprefix(r"\b"), draft.after):
            return False
        before, after = (
            Counter(match[0] for match in re.finditer(flags + pattern, text))
            for text in (draft.before, draft.after)
        )
    except (re.error, OverflowError, RecursionError):
        return True
    return not after <= before
