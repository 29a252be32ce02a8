"""Whether the intent, the baseline, the lock and the records can be read, and the gates judge."""

from __future__ import annotations

from collections.abc import Iterator

from repotector.base.text import count, some
from repotector.gates.baseline import BASELINE_PATH
from repotector.git.paths import tracked
from repotector.git.policy_files import read_policy_file
from repotector.intent import INTENT_PATH
from repotector.operations.decisions.feedback import events_of
from repotector.operations.decisions.lint import lint_records
from repotector.operations.doctor.health import AMBER, GREEN, RED, Health
from repotector.operations.gates.uncommitted import judge_worktree
from repotector.operations.lock import lock_status
from repotector.register.events import CHECK, LAND
from repotector.workspace.check_advice import advice_on_checks
from repotector.workspace.wiring import new_plan
from repotector.workspace.workspace import Workspace


def intent(workspace: Workspace) -> Iterator[Health]:
    workspace.require_set_up()
    off = [gate for gate, level in workspace.intent.data["gates"].items() if level == "off"]
    if off:
        yield Health("intent", AMBER, f"valid, but these gates are off: {some(off, 10)}")
    elif new_plan(workspace).record.local or tracked(workspace.repo, [INTENT_PATH]):
        yield Health("intent", GREEN, "valid")
    else:
        yield Health("intent", AMBER, "valid, but CI and other clones lack it", "commit it")


def gates(workspace: Workspace) -> Iterator[Health]:
    workspace.require_set_up()
    if read_policy_file(workspace.repo.location, BASELINE_PATH) is None:
        yield Health("gates", RED, f"there is no {BASELINE_PATH}", "run `repotector baseline`")
        return
    report = judge_worktree(workspace)
    fix = "see `repotector gates`" if report.exit_status else ""
    if report.policy_fault:
        yield Health("gates", RED, report.policy_fault, "see `repotector gates`")
        return
    # Gates that find a regression are doing their job.
    yield Health("gates", (GREEN, AMBER, RED)[report.exit_status], report.headline(), fix)


def checks(workspace: Workspace) -> Iterator[Health]:
    """The doctor runs none of them, so they are green only once one was seen to run."""
    names = [check["name"] for check in workspace.intent.data["checks"]]
    landed_with_checks = (each for each in events_of(workspace, LAND) if each.data.get("checks"))
    if names and (events_of(workspace, CHECK) or any(landed_with_checks)):
        yield Health("checks", GREEN, some(names, 10))
    elif names:
        yield Health("checks", AMBER, f"never run: {some(names, 10)}", "run `repotector verify`")
    elif advice := advice_on_checks(workspace):
        yield Health("checks", AMBER, "none is set, so `land` would run only the gates", advice)


def lock(workspace: Workspace) -> Iterator[Health]:
    yield Health("lock", GREEN, lock_status(workspace).detail)


def decisions(workspace: Workspace) -> Iterator[Health]:
    linted = lint_records(workspace)
    if linted.problems:
        found = count(len(linted.problems), "problem")
        yield Health(
            "decisions", AMBER, f"{found} in the records", "run `repotector decisions lint`"
        )
    elif linted.checked:
        yield Health("decisions", GREEN, f"{count(linted.checked, 'record')}, all sound")
