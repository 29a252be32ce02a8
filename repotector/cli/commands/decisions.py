"""`repotector decisions`."""

from __future__ import annotations

from argparse import ArgumentParser, Namespace
from typing import Any

from repotector.base.errors import RepotectorError
from repotector.cli.command import REMEMBER, Command
from repotector.memory.record import (
    CONFIDENCES,
    CONTRACT,
    ENFORCEMENTS,
    KINDS,
    SEVERITIES,
    STATUSES,
)
from repotector.operations.result import Result
from repotector.operations.workspace import Workspace

_MANY: dict[str, Any] = {"action": "extend", "nargs": "+", "default": []}


def arguments(parser: ArgumentParser) -> None:
    actions = parser.add_subparsers(metavar="ACTION")
    parser.set_defaults(act=_list, topic=[], paths=[], status=[], all=False, kind="", budget=1500)

    def action(name: str, act: object, summary: str) -> ArgumentParser:
        subparser = actions.add_parser(name, help=summary, description=summary)
        subparser.set_defaults(act=act)
        return subparser

    _list_arguments(action("list", _list, "list records by topic or path (the default)"))
    show = action("show", _show, "show one record in full")
    show.add_argument("id", metavar="ID", help="its id, a unique start of it, or an ADR's number")
    _add_arguments(action("add", _add, "write a candidate"))
    check = action("check", _check, "say whether a plan is ruled out")
    check.add_argument("text", metavar="TEXT", nargs="+", help="what you mean to do, in words")
    for review in (
        action("promote", _promote, "confirm candidates"),
        action("reject", _reject, "turn down candidates, or close gaps"),
        retire := action("retire", _retire, "end confirmed records"),
    ):
        review.add_argument("id", metavar="ID", nargs="+", help="an id, or a unique start of one")
    retire.add_argument("--because", default="", metavar="WHY", help="kept in the record")
    action("lint", _lint, "find bad fields, dead paths and dangling links")
    suggest = action("suggest", _suggest, "mine candidates from comments, history and owners")
    suggest.add_argument("--limit", type=int, default=20, help="how many leads (20)")
    suggest.add_argument("--dry-run", action="store_true", help="write nothing")
    action("stats", _stats, "show coverage, staleness, ratings and gaps")
    importing = action("import", _import, "import mati's JSON export")
    importing.add_argument("file", metavar="FILE", help="what `mati export` wrote")


def _list_arguments(parser: ArgumentParser) -> None:
    add = parser.add_argument
    add("topic", metavar="TOPIC", nargs="*", help="words to look for")
    add("--topic", dest="topics", metavar="TOPIC", **_MANY, help="the same, as an option")
    add("--paths", "--path", metavar="PATH", **_MANY, help="only records that apply there")
    add("--kind", choices=(*KINDS, CONTRACT), default="", help="only this kind")
    add("--status", choices=STATUSES, action="append", default=[], help="only this status")
    add("--all", action="store_true", help="those that no longer bind too")
    add("--budget", type=int, default=1500, metavar="TOKENS", help="the answer's size (1500)")


def _add_arguments(parser: ArgumentParser) -> None:
    add = parser.add_argument
    add("rule", metavar="RULE", nargs="?", default="", help="the choice or the rule")
    add("--chose", metavar="RULE", default="", help="the same, as an option")
    add("--because", metavar="WHY", required=True, help="the reason")
    add("--over", metavar="OPTION[: WHY]", action="append", default=[], help="what was turned down")
    add("--kind", choices=KINDS, default=KINDS[0], help="a gotcha stops a first edit of its paths")
    add("--paths", "--path", metavar="PATH", **_MANY, help="files, folders or globs")
    add("--supersedes", metavar="ID", **_MANY, help="records that it replaces")
    add("--depends-on", metavar="ID", **_MANY, help="records that it rests on")
    add("--related", metavar="ID", **_MANY, help="records to serve with it")
    quoted: dict[str, Any] = {"action": "append", "nargs": 2, "default": []}
    add("--evidence", metavar=("PATH", "QUOTE"), **quoted, help="words that are in that file")
    add("--sources", metavar="REF", **_MANY, help="files, commits or links behind it")
    add("--keywords", metavar="WORD", **_MANY, help="further words that find it")
    add("--title", default="", help="a heading, if not the rule")
    add("--severity", choices=SEVERITIES, default="normal", help="graver records are served first")
    add("--confidence", choices=CONFIDENCES, default="medium", help="how sure you are")
    add("--enforce", choices=ENFORCEMENTS, default="", help="how firmly it holds once confirmed")
    add("--on-read", action="store_true", help="gate reads as well as edits")
    add("--who", default="", help="the author")
    add("--confirm", action="store_true", help="for a person: promote it at once")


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


def _show(workspace: Workspace, options: Namespace) -> Result:
    from repotector.operations.decisions.recall import show_record

    return show_record(workspace, options.id)


def _add(workspace: Workspace, options: Namespace) -> Result:
    from repotector.memory.proposal import Draft, validated
    from repotector.operations.decisions.capture import record_decisions

    if bool(options.rule) == bool(options.chose):
        raise RepotectorError("give the choice or the rule once", "see `decisions add --help`")
    given = {key: value for key, value in vars(options).items() if key in Draft.model_fields}
    given["chose"] = options.rule or options.chose
    given["evidence"] = [{"path": path, "quote": quote} for path, quote in options.evidence]
    draft = validated(Draft, given, "the record")
    return record_decisions(workspace, [draft], who=options.who, confirm=options.confirm)


def _check(workspace: Workspace, options: Namespace) -> Result:
    from repotector.operations.decisions.check import check_decided

    return check_decided(workspace, " ".join(options.text))


def _promote(workspace: Workspace, options: Namespace) -> Result:
    from repotector.operations.decisions.review import promote

    return promote(workspace, options.id)


def _reject(workspace: Workspace, options: Namespace) -> Result:
    from repotector.operations.decisions.review import reject

    return reject(workspace, options.id)


def _retire(workspace: Workspace, options: Namespace) -> Result:
    from repotector.operations.decisions.review import retire

    return retire(workspace, options.id, options.because)


def _lint(workspace: Workspace, options: Namespace) -> Result:
    from repotector.operations.decisions.health import lint_records

    return lint_records(workspace)


def _suggest(workspace: Workspace, options: Namespace) -> Result:
    from repotector.operations.decisions.bootstrap import suggest

    return suggest(workspace, _positive(options.limit, "--limit"), write=not options.dry_run)


def _stats(workspace: Workspace, options: Namespace) -> Result:
    from repotector.operations.decisions.stats import record_stats

    return record_stats(workspace)


def _import(workspace: Workspace, options: Namespace) -> Result:
    from repotector.operations.decisions.bootstrap import import_mati

    return import_mati(workspace, options.file)


def _positive(number: int, option: str) -> int:
    if number < 1:
        raise RepotectorError(f"{option} takes a positive number")
    return number


def run(workspace: Workspace, options: Namespace) -> Result:
    workspace.look_ahead()
    result: Result = options.act(workspace, options)
    return result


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
