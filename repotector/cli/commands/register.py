"""`repotector register`."""

from __future__ import annotations

from argparse import ArgumentParser, Namespace
from typing import Any

from repotector.cli.command import TOGETHER, Command
from repotector.operations.result import Result
from repotector.workspace.workspace import Workspace


def arguments(parser: ArgumentParser) -> None:
    parser.add_argument("--limit", type=int, default=12, metavar="N", help="how many events")
    other = parser.add_mutually_exclusive_group()
    other.add_argument("--verify", action="store_true", help="find an edited or removed event")
    other.add_argument("--repair", action="store_true", help="save what a damaged one still holds")
    file: dict[str, Any] = {"nargs": "?", "const": "-", "metavar": "FILE"}
    other.add_argument("--export", **file, help="write the whole history (default: to stdout)")
    other.add_argument("--import", **file, dest="source", help="add what is new in an export")


def run(workspace: Workspace, options: Namespace) -> Result | None:
    if options.repair:
        from repotector.operations.register.repair import repair_register

        return repair_register(workspace)
    if options.export is not None or options.source is not None:
        from repotector.operations.register.transfer import export_history, import_history

        if options.source is None:
            return export_history(workspace, options.export)
        return import_history(workspace, options.source)
    from repotector.operations.register.crossings import crossings, verify_chain

    return verify_chain(workspace) if options.verify else crossings(workspace, options.limit)


COMMAND = Command(
    TOGETHER,
    "Show who is inside, and the crossing log",
    run,
    arguments,
    examples=("register", "register --verify", "register --export history.jsonl"),
)
