"""What to tell a person whose intent lists no checks."""

from __future__ import annotations

from repotector.checks.suggestions import as_intent_text, suggested_checks
from repotector.intent import INTENT_PATH
from repotector.workspace.workspace import Workspace


def advice_on_checks(workspace: Workspace) -> str:
    """The line to add to the intent. Empty if the project's files suggest no check."""
    checks = suggested_checks(workspace.atlas)
    return f"add to {INTENT_PATH}: {as_intent_text(checks)}" if checks else ""
