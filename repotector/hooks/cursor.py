"""Cursor, from its own hooks file or from Claude Code's. Written from its documentation."""

from repotector.hooks import claude
from repotector.hooks.payload import Payload
from repotector.operations.guard.event import TURN_END, Answer, Event

# It names an MCP tool without its server. Another server may well have one of the plain names.
OUR_TOOLS = (
    "handshake depart city_map find_existing atlas_query blast_radius quality_gates canon_check "
    "declare_mission merge_check whats_next decisions_query record_decision check_decided "
    "dna_query dna_coverage dna_diff"
).split()
PLAIN_TOOLS = {
    "claim": {"paths", "reason"},
    "journal": {"limit"},
    "unlock": {"passphrase"},
    "register": set(),
    "release": set(),
}
# These carry a tool's arguments at the top of their payload.
_SINGLE_TOOL = {
    "beforeShellExecution": ("PreToolUse", "Shell"),
    "afterShellExecution": ("PostToolUse", "Shell"),
    "beforeReadFile": ("PreToolUse", "Read"),
    "afterFileEdit": ("PostToolUse", "Edit"),
}


def read(payload: Payload, name: str) -> Event | None:
    usual, tool = _SINGLE_TOOL.get(name, (name[:1].upper() + name[1:], ""))
    call = {"tool_name": tool, "tool_input": payload.fields} if tool else _qualified(payload)
    event = claude.read(Payload(payload.fields | call), usual)
    if event:
        event.session = payload.text("conversation_id") or event.session
        event.can_ask = name == "beforeShellExecution"
        event.shows_notes = (
            usual in ("SessionStart", "PostToolUse", "PostToolUseFailure") and not tool
        )
    return event


def _qualified(payload: Payload) -> dict[str, str]:
    prefix, _, tool = payload.text("tool_name").partition(":")
    given = {*Payload(payload.first("tool_input")).fields} - {"visit"}
    is_ours = tool in OUR_TOOLS or (tool in PLAIN_TOOLS and given <= PLAIN_TOOLS[tool])
    return {"tool_name": f"mcp__repotector__{tool}"} if prefix == "MCP" and is_ours else {}


def write(event: Event, answer: Answer) -> dict[str, object]:
    if event.kind == TURN_END:
        return claude.filled({"followup_message": answer.reason})
    return claude.filled(
        {
            "permission": answer.decision,
            "user_message": answer.reason,
            "agent_message": answer.reason,
            "additional_context": answer.context,
            "updated_input": answer.arguments,
        }
    )
