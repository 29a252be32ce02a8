"""`repotector decisions`."""

from __future__ import annotations

import os
from argparse import Namespace

from repotector.base.errors import RepotectorError
from repotector.cli.command import REMEMBER, Command
from repotector.cli.decisions_options import arguments
from repotector.decisions.record import STATUSES
from repotector.operations.result import Result
from repotector.workspace.workspace import Workspace


def _list(workspace: Workspace, options: Namespace) -> Result:
    from repotector.operations.decisions.entries import CHARACTERS_A_TOKEN
    from repotector.operations.decisions.recall import query_records
    from repotector.operations.decisions.view import write_decisions_view

    topic = " ".join([*options.topic, *vars(options).get("topics", ())])
    if not topic and not options.paths:
        write_decisions_view(workspace)
    return query_records(
        workspace,
        topic,
        options.paths,
        statuses=STATUSES if options.all else options.status,
        kind=options.kind,
        budget=_positive(options.budget, "--budget") * CHARACTERS_A_TOKEN,
        complete="json" in options,
    )


def _add(workspace: Workspace, options: Namespace) -> Result:
    from repotector.decisions.proposal import Draft, validated
    from repotector.operations.decisions.capture import record_decisions
    from repotector.visits.lookup import callers_visit
    from repotector.workspace.register_access import despite_outage

    if bool(options.rule) == bool(options.chose):
        raise RepotectorError("give the choice or the rule once", "see `decisions add --help`")
    given = {key: value for key, value in vars(options).items() if key in Draft.model_fields}
    given["chose"] = options.rule or options.chose
    given["evidence"] = [{"path": path, "quote": quote} for path, quote in options.evidence]
    draft = validated(Draft, given, "the record")
    visit = os.environ.get("REPOTECTOR_VISIT") or despite_outage(
        workspace, lambda: callers_visit(workspace)
    )
    return record_decisions(
        workspace, [draft], who=options.who, visit=visit, confirm=options.confirm
    )


def _review(workspace: Workspace, options: Namespace) -> Result:
    from repotector.operations.decisions.review import demote, promote, reject, retire

    if options.action == "retire":
        return retire(workspace, options.id, options.because)
    moves = {"promote": promote, "demote": demote, "reject": reject}
    return moves[options.action](workspace, options.id)


def _gather(workspace: Workspace, options: Namespace) -> Result:
    from repotector.operations.decisions.bootstrap import import_mati, suggest

    if options.action == "import":
        return import_mati(workspace, options.file)
    return suggest(workspace, _positive(options.limit, "--limit"), write=not options.dry_run)


def _positive(number: int, option: str) -> int:
    if number < 1:
        raise RepotectorError(f"{option} takes a positive number")
    return number


def run(workspace: Workspace, options: Namespace) -> Result:
    """Run the chosen action. Each imports its own operation, so that none pays for the others."""
    workspace.look_ahead()
    match options.action:
        case "show":
            from repotector.operations.decisions.recall import show_record

            return show_record(workspace, options.id)
        case "add":
            return _add(workspace, options)
        case "check":
            from repotector.operations.decisions.check import check_decided

            return check_decided(workspace, " ".join(options.text))
        case "promote" | "demote" | "reject" | "retire":
            return _review(workspace, options)
        case "lint":
            from repotector.operations.decisions.lint import lint_records

            return lint_records(workspace)
        case "stats":
            from repotector.operations.decisions.stats import record_stats

            return record_stats(workspace)
        case "suggest" | "import":
            return _gather(workspace, options)
    return _list(workspace, options)


COMMAND = Command(
    REMEMBER,
    "Record, recall and review decisions and gotchas",
    run,
    arguments,
    details="A new record is a candidate: it warns at once, and blocks once a person promotes it.",
    examples=(
        'decisions add "Use httpx" --over "requests: no async" --because "one client"',
        "decisions list retries --paths src/http",
        'decisions check "add requests for the webhook"',
        "decisions suggest --dry-run",
    ),
)
