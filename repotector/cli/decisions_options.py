"""The actions of `repotector decisions`, and the options of each."""

from __future__ import annotations

from argparse import ArgumentParser
from typing import Any

from repotector.decisions.record import (
    CONFIDENCES,
    CONTRACT,
    ENFORCEMENTS,
    KINDS,
    SEVERITIES,
    STATUSES,
)

_BUDGET = 1500
_MANY: dict[str, Any] = {"action": "extend", "nargs": "+", "default": []}


def arguments(parser: ArgumentParser) -> None:
    actions = parser.add_subparsers(dest="action", metavar="ACTION")
    parser.set_defaults(topic=[], paths=[], status=[], all=False, kind="", budget=_BUDGET)

    def action(name: str, summary: str) -> ArgumentParser:
        return actions.add_parser(name, help=summary, description=summary)

    _list_arguments(action("list", "list records by topic or path (the default)"))
    show = action("show", "show one record in full")
    show.add_argument("id", metavar="ID", help="its id, a unique start of it, or an ADR's number")
    _add_arguments(action("add", "write a candidate"))
    check = action("check", "say whether a plan is ruled out")
    check.add_argument("text", metavar="TEXT", nargs="+", help="what you mean to do, in words")
    for review in (
        action("promote", "confirm candidates"),
        action("demote", "undo a promotion or a rejection"),
        action("reject", "turn down candidates, or close gaps"),
        retire := action("retire", "end confirmed records"),
    ):
        review.add_argument("id", metavar="ID", nargs="+", help="an id, or a unique start of one")
    retire.add_argument("--because", default="", metavar="WHY", help="kept in the record")
    action("lint", "find bad fields, dead paths and dangling links")
    suggest = action("suggest", "mine candidates from comments, history and owners")
    suggest.add_argument("--limit", type=int, default=20, help="how many leads (default: 20)")
    suggest.add_argument("--dry-run", action="store_true", help="write nothing")
    action("stats", "show coverage, staleness, ratings and gaps")
    importing = action("import", "import mati's JSON export")
    importing.add_argument("file", metavar="FILE", help="what `mati export` wrote")


def _list_arguments(parser: ArgumentParser) -> None:
    add = parser.add_argument
    add("topic", metavar="TOPIC", nargs="*", help="words to look for")
    add("--topic", dest="topics", metavar="TOPIC", **_MANY, help="the same, as an option")
    add("--paths", "--path", metavar="PATH", **_MANY, help="only records that apply there")
    add("--kind", choices=(*KINDS, CONTRACT), default="", help="only this kind")
    add("--status", choices=STATUSES, action="append", default=[], help="only this status")
    add("--all", action="store_true", help="those that no longer bind too")
    add(
        "--budget",
        type=int,
        default=_BUDGET,
        metavar="TOKENS",
        help="the answer's size (default: 1500)",
    )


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
