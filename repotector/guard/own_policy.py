"""Detects edits that would loosen Repotector's own policy or switch off its hooks."""

from __future__ import annotations

import json
import re
from collections import Counter
from collections.abc import Iterator

from repotector.base.errors import RepotectorError
from repotector.base.files import OWN_FOLDER
from repotector.base.hints import TYPE_CHECKING, Any
from repotector.base.text import one_line, show_path
from repotector.intent import INTENT_PATH
from repotector.intent.intent import compile_intent
from repotector.workspace.hook_trace import SWITCH

if TYPE_CHECKING:
    from repotector.guard.agent import Agent
    from repotector.guard.event import Draft

_BASELINE = f"{OWN_FOLDER}/baseline.json"
_PLUGIN = ".opencode/plugins/repotector.js"
_GIT_INTERNALS = (".git/hooks/", ".git/repotector/", ".git/config")

_OUR_COMMAND = r'repotector (?:hook \w|gates --staged)|"repotector", \["hook"|id: *repotector'
_OFF_SWITCH = (
    rf"""disableAllHooks"\s*:\s*true|{SWITCH}|"hooksConfig"[^}}]{{0,999}}(?:false|repotector)"""
)
_SETTINGS = (
    r"(?i)\.(claude|codex|gemini|cursor|opencode|husky|github/hooks)/"
    r"|\.?lefthook|\.pre-commit-config"
)


def loosened(agent: Agent, draft: Draft) -> str:
    """How the edit would loosen the policy or switch off a hook. Empty if it would do neither."""
    path = show_path(draft.path)
    if draft.path.startswith(_GIT_INTERNALS):
        return f"{path} is part of how commits are gated. Only a person changes it."
    if draft.path == _BASELINE:
        return f"{path} excuses findings, and only a person changes it. Fix the finding instead."
    if draft.path == INTENT_PATH:
        if not (draft.deletes or (draft.after and draft.is_whole)):
            return f"this edit to {path} may loosen the policy, which only a person does."
        return loosened_intent(agent, None, draft.after.encode("utf-8", "replace"))
    is_settings = re.match(_SETTINGS, draft.path) is not None
    if draft.path == _PLUGIN or (is_settings and _unhooks(draft.before, draft.after)):
        return f"this edit to {path} would switch off Repotector's hooks, which only a person does."
    return ""


def loosened_intent(agent: Agent, old_source: bytes | None, new_source: bytes) -> str:
    """How the new intent is looser than the old one, or an empty string.

    `old_source` is None for the intent in force. If the old intent is unreadable, any edit is
    allowed, since it may mend it.
    """
    from repotector.gates.loosening import loosenings

    cache_dir = agent.workspace.location.cache_dir
    try:
        old = agent.load_intent() if old_source is None else compile_intent(old_source, cache_dir)
    except RepotectorError:
        return ""
    try:
        ways = [each.text() for each in loosenings(old, compile_intent(new_source, cache_dir))]
    except RepotectorError as error:
        ways = [error.message if new_source else "it is removed"]
    if not ways:
        return ""
    how = one_line("; ".join(ways), 600)
    return f"this change to {INTENT_PATH} loosens the policy, which only a person does: {how}."


def _unhooks(before: str, after: str) -> bool:
    adds_switch = len(re.findall(_OFF_SWITCH, after)) > len(re.findall(_OFF_SWITCH, before))
    return adds_switch or not _hook_entries(before) <= _hook_entries(after)


def _hook_entries(text: str) -> set[str]:
    try:
        return set(_json_entries(json.loads(text), ""))
    except (ValueError, RecursionError):
        # A script, YAML, or JSON with comments. Equal lines are told apart by their number.
        lines = Counter(line.strip() for line in text.split("\n") if re.search(_OUR_COMMAND, line))
        return {f"{line} {number}" for line, count in lines.items() for number in range(count)}


def _json_entries(value: Any, place: str) -> Iterator[str]:
    """Each Repotector command in a settings file, with a key for its event and matcher."""
    if isinstance(value, dict):
        matcher = str(value.get("matcher", ""))
        for key, item in value.items():
            yield from _json_entries(item, str(hash((place, matcher, key))))
    elif isinstance(value, list):
        for item in value:
            yield from _json_entries(item, place)
    elif isinstance(value, str) and re.search(_OUR_COMMAND, value):
        yield f"{place} {value}"


def is_own_policy(agent: Agent, path: str, *, removes: bool) -> bool:
    """Whether writing or removing this path could loosen the policy or switch off a hook.

    It goes by the path, because a shell command does not show what it would leave in the file.
    """
    from repotector.decisions.evidence import text_on_disk
    from repotector.guard.records import is_confirmed_record

    if f"{path}/".startswith(_GIT_INTERNALS) or path == _BASELINE:
        return True
    if is_confirmed_record(agent, path) or is_confirmed_record(agent, f"{path}/any.md"):
        return True
    if path in (OWN_FOLDER, INTENT_PATH):
        # Any other change to the intent is judged at the end of the turn.
        return removes
    is_settings = re.match(_SETTINGS, path) is not None
    return is_settings and bool(_hook_entries(text_on_disk(agent.workspace.root, path) or ""))
