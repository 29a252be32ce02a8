"""`repotector depart`."""

from __future__ import annotations

from argparse import ArgumentParser, ArgumentTypeError, Namespace

from repotector.base.errors import RepotectorError
from repotector.base.text import one_line
from repotector.cli.command import TOGETHER, Command
from repotector.cli.visit_option import add_visit_option
from repotector.operations.result import Result
from repotector.workspace.workspace import Workspace

_STATUS_OPTIONS = {"done": "--done", "partial": "--partial", "not_done": "--not-done"}


def arguments(parser: ArgumentParser) -> None:
    add_visit_option(parser)
    parser.add_argument("--summary", default="", help="what the next visitor should know")
    for status, option in _STATUS_OPTIONS.items():
        parser.add_argument(
            option,
            action="append",
            default=[],
            metavar="CRITERION",
            help=f"declare a criterion {status.replace('_', ' ')}, by its words or its number",
        )
    parser.add_argument(
        "--note",
        action="append",
        default=[],
        nargs=2,
        metavar=("CRITERION", "TEXT"),
        help="say more of a criterion that you declare",
    )
    parser.add_argument(
        "--decision",
        action="append",
        default=[],
        type=_words_or_object,
        metavar="TEXT",
        help='record "CHOICE because REASON", or a JSON object as record_decision takes',
    )
    parser.add_argument(
        "--feedback",
        type=_words_or_object,
        metavar="TEXT",
        help='what the records lacked, or {"ratings": {ID: 1-10}, "missing": TEXT}',
    )


def _words_or_object(text: str) -> object:
    import json

    try:
        return json.loads(text) if text.lstrip().startswith("{") else text
    except ValueError as error:
        raise ArgumentTypeError(f"it starts with {{ but is not JSON ({error})") from None


def run(workspace: Workspace, options: Namespace) -> Result:
    from repotector.guard.tracking import collect_from_outside
    from repotector.operations.depart.departure import depart
    from repotector.operations.supervise import end_visit_of, is_persons_act
    from repotector.visits.evidence import Reported
    from repotector.visits.lookup import chosen_visit

    statuses = {each: status for status in _STATUS_OPTIONS for each in vars(options)[status]}
    notes = dict(options.note)
    if stray := [each for each in notes if each not in statuses]:
        raise RepotectorError(
            f'the note on "{one_line(stray[0], 60)}" has no status',
            "name it the same way with --done, --partial or --not-done",
        )
    reports = [Reported(each, status, notes.get(each, "")) for each, status in statuses.items()]
    visit = chosen_visit(workspace, options.visit)
    collect_from_outside(workspace, visit)
    hands_over = options.summary or reports or options.decision or options.feedback
    if options.visit and not hands_over and is_persons_act(workspace, visit):
        return end_visit_of(workspace, visit)
    return depart(workspace, visit, options.summary, reports, options.decision, options.feedback)


COMMAND = Command(
    TOGETHER,
    "End a visit and leave a briefing for the next",
    run,
    arguments,
    examples=('depart --summary "Coupons work; refunds are next." --done 1',),
)
