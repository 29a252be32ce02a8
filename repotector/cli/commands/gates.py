"""`repotector gates`."""

from __future__ import annotations

import os
from argparse import ArgumentParser, Namespace
from typing import TYPE_CHECKING

from repotector.base.errors import RepotectorError
from repotector.cli.command import GUARD, Command
from repotector.operations.result import Result
from repotector.workspace.workspace import Workspace

if TYPE_CHECKING:
    from repotector.operations.gates.report import GateReport

_APPROVABLE = ("protected-paths", "policy", "weakened-checks")


def arguments(parser: ArgumentParser) -> None:
    what = parser.add_mutually_exclusive_group()
    what.add_argument("--staged", action="store_true", help="judge what is being committed")
    what.add_argument("--base", metavar="REF", help="judge a branch, under the policy of REF")
    parser.add_argument("--head", metavar="REF", help="the branch to judge (default: HEAD)")
    parser.add_argument(
        "--approved",
        nargs="*",
        choices=_APPROVABLE,
        metavar="GATE",
        help="a person has approved: pass the gates that ask for that, or just those named",
    )
    parser.add_argument("--all", action="store_true", help="list old debt and skipped files too")
    parser.add_argument(
        "--format",
        choices=("text", "github", "sarif"),
        default="text",
        help="github prints annotations, and sarif a SARIF log",
    )


def run(workspace: Workspace, options: Namespace) -> Result:
    if options.head is not None and options.base is None:
        raise RepotectorError("--head needs --base", "name the branch that it will be merged into")
    report = _judge(workspace, options)
    if options.staged and os.environ.get("REPOTECTOR_COMMIT_HOOK"):
        from repotector.operations.gates.commit_hook import CommitReport

        return CommitReport(report)
    if options.format == "text" and not options.all:
        return report
    from repotector.operations.gates.formats import as_sarif, for_github, in_full

    if options.format == "text":
        return in_full(report)
    if options.format == "sarif":
        return as_sarif(workspace, report)
    return for_github(workspace, report, options.base or "")


def _judge(workspace: Workspace, options: Namespace) -> GateReport:
    approved = () if options.approved is None else options.approved or _APPROVABLE
    if options.base is not None:
        from repotector.operations.gates.branch import judge_branch

        return judge_branch(workspace, options.base, options.head or "HEAD", approved)
    if not options.staged:
        workspace.look_ahead()
    from repotector.operations.gates.uncommitted import judge_staged, quality_gates

    if options.staged:
        return judge_staged(workspace).with_approval(approved)
    return quality_gates(workspace, approved)


COMMAND = Command(
    GUARD,
    "Judge a change: only regressions fail",
    run,
    arguments,
    details="With no option, judges the files on disk and writes .repotector/proof.json.",
    examples=("gates", "gates --staged", "gates --base origin/main --format github"),
)
