"""Who else has claimed or changed a file that the agent is about to edit."""

import os
from collections.abc import Iterator, Sequence

from repotector.base.text import one_line, show_path
from repotector.guard.agent import Agent
from repotector.guard.event import ASK, CONTEXT, DENY, NOTE, Draft, Notice
from repotector.register.claims import Claim

_LEVELS = {"warn": NOTE, "ask": ASK, "deny": DENY}


def holders(agent: Agent, paths: list[str], drafts: Sequence[Draft] = ()) -> Iterator[Notice]:
    """A notice for each other visit that holds one of `paths`.

    A claim on a definition is passed over if the file's draft leaves that definition as it is.
    """
    visit = agent.ensure_visit()
    if agent.register.is_copy:
        text = "the team's register is unreachable, so other clones' claims could not be checked."
        yield Notice(NOTE, text, once="outage")
    for path, claims in _claims(agent, paths).items():
        is_ours = any(claim.visit.id == visit.id and not claim.soft for claim in claims)
        for claim in claims:
            other = claim.visit
            if other.id == visit.id or other.agent_key == agent.key:
                continue
            if claim.zone.definition and _spares(drafts, path, claim.zone.definition):
                continue
            is_mild = claim.soft and (is_ours or agent.is_same_session(other))
            level = NOTE if is_mild else _LEVELS[agent.load_intent().data["claims"]["onConflict"]]
            once = f"held {other.id or other.who} {claim.zone.name}" if level == NOTE else ""
            if once not in agent.flags(CONTEXT) and not _is_merged(agent, claim, path):
                release = f"run `repotector release --visit {other.id}`" if other.id else ""
                yield Notice(level, _held_text(agent, claim, path), release, once, paths=[path])


def _claims(agent: Agent, paths: list[str]) -> dict[str, list[Claim]]:
    if os.path.isdir(os.path.join(agent.workspace.root, ".psx")):
        from repotector.visits import presence

        return presence.holders(agent.workspace, paths)
    return {path: agent.register.claims.holders(path, agent.ensure_visit().id) for path in paths}


def _spares(drafts: Sequence[Draft], path: str, definition: str) -> bool:
    # This loads a parser, which no other claim needs.
    from repotector.languages.definition_lines import definition_lines

    def is_spared(draft: Draft) -> bool:
        before = definition_lines(path, draft.before, definition)
        after = definition_lines(path, draft.after, definition)
        if before is None or not draft.is_whole:
            return False
        # An edit that leaves the file unparsable for now still spares lines that it keeps.
        return before == after if after is not None else "\n".join(before) in draft.after

    of_file = [draft for draft in drafts if draft.path == path]
    return bool(of_file) and all(map(is_spared, of_file))


def _is_merged(agent: Agent, claim: Claim, path: str) -> bool:
    if not claim.soft or claim.visit.is_remote:
        return False
    from repotector.guard.merged_claims import is_merged

    return is_merged(agent, claim, path)


def _held_text(agent: Agent, claim: Claim, path: str) -> str:
    other = claim.visit
    is_here = other.worktree == agent.workspace.root
    where = "in this checkout" if is_here else f"on {other.branch or 'HEAD'}"
    if other.is_remote:
        where += f" at {other.host}"
    source = f"visit {other.id}, {where}" if other.id else "lease"
    name = one_line(f"{other.who[:40]} ({source})")
    purpose = one_line(claim.purpose, 120).replace('"', "'")
    why = f', for "{purpose}"' if claim.purpose else ""
    verb = "has changed" if claim.soft else "holds"
    advice = "Work elsewhere, or wait for them; merge_check shows whether you collide."
    held = show_path(claim.zone.name if claim.zone.definition else path)
    return f"{name} {verb} {held}{why}. {advice}"
