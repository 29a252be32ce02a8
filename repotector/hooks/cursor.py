"""The adapter for Cursor, which runs hooks from its own file or from Claude Code's.

It is written from Cursor's documentation.
"""

from repotector.guard.event import TURN_END, Answer, Event
from repotector.hooks import claude
from repotector.hooks.payload import Payload

# Cursor names an MCP tool without its server, so ours are told by their names.
OUR_TOOLS = (
    "handshake depart city_map find_existing atlas_query blast_radius quality_gates canon_check "
    "declare_mission merge_check whats_next decisions_query record_decision check_decided "
    "dna_query dna_coverage dna_diff"
).split()
# Another server may well use these names too, so the arguments must fit as well.
PLAIN_TOOLS = {
    "claim": {"paths", "reason"},
    "journal": {"limit"},
    "submit": set(),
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
    claude_name, tool = _SINGLE_TOOL.get(name, (name[:1].upper() + name[1:], ""))
    call = {"tool_name": tool, "tool_input": payload.fields} if tool else _as_our_tool(payload)
    event = claude.read(Payload(payload.fields | call), claude_name)
    if event:
        event.session = payload.text("conversation_id") or event.session
        event.can_ask = name == "beforeShellExecution"
        event.shows_notes = (
            claude_name in ("SessionStart", "PostToolUse", "PostToolUseFailure") and not tool
        )
    return event


def _as_our_tool(payload: Payload) -> dict[str, str]:
    """The tool's full name, if it is one of ours."""
    prefix, _, tool = payload.text("tool_name").partition(":")
    given = Payload(payload.first("tool_input")).fields.keys() - {"visit"}
    is_ours = tool in OUR_TOOLS or (tool in PLAIN_TOOLS and given <= PLAIN_TOOLS[tool])
    return {"tool_name": f"mcp__repotector__{tool}"} if prefix == "MCP" and is_ours else {}


def write(event: Event, answer: Answer) -> dict[str, object]:
    if event.kind == TURN_END:
        return claude.without_empty({"followup_message": answer.reason})
    return claude.without_empty(
        {
            "permission": answer.decision,
            "user_message": answer.reason,
            "agent_message": answer.reason,
            "additional_context": answer.context,
            "updated_input": answer.arguments,
        }
    )
