"""Warns of a function that one side changed or removed while the other added a use of it."""

from __future__ import annotations

import re
from collections.abc import Iterator
from functools import cache, partial
from typing import NamedTuple

from repotector.atlas.atlas import Atlas
from repotector.base.secrets import redact
from repotector.base.text import one_line, show_path
from repotector.gates.finding import WARNS, Finding
from repotector.intent.globs import Globs
from repotector.languages.facts import Definition
from repotector.merge.blame import Action, ExplainedFinding
from repotector.merge.parties import Party
from repotector.symbols.by_name.uses_in_files import UsesIn
from repotector.symbols.names import MISSING, origin_of

NAME = "signature"

_SHOWN = 160
_CALLABLE = ("function", "method", "component", "constructor")


class _Changed(NamedTuple):
    path: str
    """Where it was at the base."""
    name: str
    before: str
    after: str
    """Empty if the function was removed."""


def signature_warnings(
    merged: Atlas, ours: Party, theirs: Party, excluded: Globs
) -> list[ExplainedFinding]:
    warnings = [*_warnings(merged, ours, theirs), *_warnings(merged, theirs, ours)]
    return [each for each in warnings if each.finding.path not in excluded]


def _warnings(merged: Atlas, changer: Party, user: Party) -> Iterator[ExplainedFinding]:
    signatures_in = cache(partial(_signatures, user.atlas))
    changes = list(_changed_signatures(changer))
    if not changes:
        return
    old_paths = {path: user.moved_from.get(path, path) for path in user.texts}
    uses_now = UsesIn(user.atlas, old_paths)
    uses_before = UsesIn(user.base, set(old_paths.values()))
    for changed in changes:
        home = user.moved_to.get(changed.path, changed.path)
        # A side that made the same change, or one of its own, has not relied on the old signature.
        if signatures_in(home).get(changed.name) != changed.before:
            continue
        owner, _, _ = changed.name.partition(".")
        importers = user.atlas.importers(home)
        for path, text in user.texts.items():
            # Only a default export can be imported without spelling its name.
            if owner not in text and path not in importers:
                continue
            now = uses_now.lines(path, home, changed.name)
            before = uses_before.lines(old_paths[path], changed.path, changed.name) if now else {}
            if len(now) <= len(before):
                continue
            old_texts = {*before.values()}
            added = next((line for line in now if now[line] not in old_texts), max(now))
            place = path if merged.file(path) else changer.moved_to.get(path, path)
            yield _warning(changed, place, added, changer, user)


def _warning(
    changed: _Changed, path: str, line: int, changer: Party, user: Party
) -> ExplainedFinding:
    name, home = one_line(changed.name), show_path(changed.path)
    if changed.after:
        before, after = _contrasted(redact(changed.before), redact(changed.after))
        did = f"changed the signature of `{name}` in {home}"
        message = f"`{before}` became `{after}`"
        fix = "check this use against the new signature"
    else:
        did = f"removed `{name}` from {home}"
        message = f"uses `{name}`, which is gone"
        fix = "restore it, or use what replaced it"
    rule = "changed" if changed.after else "removed"
    finding = Finding(NAME, rule, path, changed.name, line, message, fix, WARNS)
    return ExplainedFinding(
        finding, (Action(changer.name, did), Action(user.name, "added a use of it"))
    )


def _contrasted(before: str, after: str) -> list[str]:
    """Long signatures are shown from just ahead of where they differ."""
    shared = range(min(len(before), len(after)))
    alike = next((at for at in shared if before[at] != after[at]), len(shared))
    earliest = alike - _SHOWN // 2
    start = max(before.rfind(",", 0, alike - 2), earliest) if earliest > 0 else 0
    return [one_line(f"…{each[start:]}" if start > 0 else each, _SHOWN) for each in (before, after)]


def _changed_signatures(party: Party) -> Iterator[_Changed]:
    edited = {path: path for path, (old, new) in party.changes.items() if old and new}
    edited |= party.moved_from
    party.atlas.load_facts(edited)
    party.base.load_facts(edited.values())
    for path, old_path in edited.items():
        now = _signatures(party.atlas, path)
        for name, before in _signatures(party.base, old_path).items():
            if name not in now:
                if _is_gone(party.atlas, path, name):
                    yield _Changed(old_path, name, before, "")
            elif now[name] != before and _shape(now[name]) != _shape(before):
                yield _Changed(old_path, name, before, now[name])


def _is_gone(atlas: Atlas, path: str, name: str) -> bool:
    """A method may still be inherited, and a function may now be imported or assigned."""
    facts = atlas.facts(path)
    if facts is None or "." in name or origin_of(atlas, path, name).status != MISSING:
        return False
    imported = {local for each in facts.imports for _, local in each.names}
    return name not in imported and all(each.name != name for each in facts.definitions)


def _signatures(atlas: Atlas, path: str) -> dict[str, str]:
    facts = atlas.facts(path)
    definitions = facts.definitions if facts else ()
    callables = [each for each in definitions if each.kind in _CALLABLE]
    signatures = {each.name: each.signature for each in callables}
    if cut := [each for each in callables if each.signature.endswith("…")]:
        lines = (atlas.text(path) or "").split("\n")
        signatures |= {each.name: _full_signature(each, lines) for each in cut}
    return signatures


def _full_signature(definition: Definition, lines: list[str]) -> str:
    """The atlas shortens a long signature, and a new parameter usually comes last."""
    source = " ".join(" ".join(lines[definition.line - 1 : definition.end_line]).split())
    head = definition.signature.partition("(")[0]
    start, depth = source.find(head), 0
    for bracket in re.finditer(r"[()]", source[start:] if start >= 0 else ""):
        depth += 1 if bracket[0] == "(" else -1
        if depth == 0:
            return source[start : start + bracket.end()]
    return definition.signature


def _shape(signature: str) -> tuple[bool, str]:
    """What a caller depends on: not layout, quotes, or the words before the parameters."""
    head, _, parameters = signature.partition("(")
    tidy = re.sub(r"\s+|=>\s*$|,\s*(?=[)}\]])", "", parameters or signature)
    return "async" in head.split(), tidy.replace("'", '"')
