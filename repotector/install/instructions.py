"""The few lines that tell an arriving agent about Repotector, and the files that carry them."""

from __future__ import annotations

import os
import re
from collections.abc import Container, Iterable

from repotector.decisions.skill import INSTRUCTIONS, SKILL_NAME, SKILL_SUMMARY
from repotector.install.parts import Block, Page, Part
from repotector.install.user_files import as_spelt, peek

# The blank lines at both ends are where Markdown formatters would put them.
_TEXT = """
## Repotector

Repotector guards this repository. Use its MCP tools, or the `repotector` command.

1. Call `handshake` first, unless you already have its briefing.
2. Call `find_existing` before you write new code, and `blast_radius` before you change shared code.
3. Call `quality_gates` before you commit. Fix what it finds: never skip or loosen a gate.
4. Call `depart` when you finish, with a summary for the next agent.
"""

AGENTS = Block("AGENTS.md", _TEXT)
_CLAUDE = Block("CLAUDE.md", _TEXT)
_NESTED_CLAUDE = Block(".claude/CLAUDE.md", _TEXT)
_PERSONAL_CLAUDE = Block("CLAUDE.local.md", _TEXT)
_GEMINI = Block("GEMINI.md", _TEXT)
_COPILOT = Block(".github/copilot-instructions.md", _TEXT)
_CURSOR = Page(
    ".cursor/rules/repotector.mdc", "description: Working with Repotector\nalwaysApply: true", _TEXT
)
# The Node tool wrote this one. It is kept up to date where it exists, and never created.
_NODE_SKILL = Page(".claude/skills/repotector/SKILL.md", "name: repotector", _TEXT)
_CLAUDE_SKILL, _SHARED_SKILL = (
    Page(
        f"{folder}/skills/{SKILL_NAME}/SKILL.md",
        f"name: {SKILL_NAME}\ndescription: {SKILL_SUMMARY}",
        f"\n{INSTRUCTIONS}",
    )
    for folder in (".claude", ".agents")
)

ALL_INSTRUCTIONS: tuple[Part, ...] = (
    AGENTS,
    _CLAUDE,
    _NESTED_CLAUDE,
    _PERSONAL_CLAUDE,
    _GEMINI,
    _COPILOT,
    _CURSOR,
    _NODE_SKILL,
    _CLAUDE_SKILL,
    _SHARED_SKILL,
)


def skills(clients: Iterable[str]) -> list[Part]:
    return [_CLAUDE_SKILL if name == "claude" else _SHARED_SKILL for name in clients]


def instruction_blocks(root: str, clients: Container[str], *, local: bool) -> list[Part]:
    """AGENTS.md, and the file of each client that would not see it or has one of its own."""

    def exists(path: str) -> bool:
        return os.path.lexists(os.path.join(root, as_spelt(root, path)))

    def imports_agents(part: Part) -> bool:
        found = re.search(r"(?<![\w`])@(\.\.?/)?AGENTS\.md\b", peek(root, part.path))
        return not local and found is not None

    parts: list[Part] = [AGENTS]
    # A new CLAUDE.md would hide AGENTS.md from Claude Code.
    claude = [part for part in (_CLAUDE, _NESTED_CLAUDE) if exists(part.path)]
    if "claude" in clients and claude and not any(map(imports_agents, claude)):
        parts.append(_PERSONAL_CLAUDE if local else claude[0])
    if "gemini" in clients and not imports_agents(_GEMINI):
        parts.append(_GEMINI)
    if "copilot" in clients and exists(_COPILOT.path):
        parts.append(_COPILOT)
    if "cursor" in clients and exists(os.path.dirname(_CURSOR.path)):
        parts.append(_CURSOR)
    return parts
