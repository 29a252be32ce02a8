"""`repotector verify`."""

from __future__ import annotations

import signal
from argparse import ArgumentParser, Namespace

from repotector.base.errors import RepotectorError
from repotector.cli.command import REMEMBER, Command
from repotector.operations.result import Result
from repotector.workspace.workspace import Workspace


def arguments(parser: ArgumentParser) -> None:
    add = parser.add_argument
    add("words", nargs="*", metavar="[run|lint|new] NAME", help="the contracts to run, or to make")
    add("--scope", action="append", default=[], metavar="PATH", help="contracts on this path")
    add(
        "--tags",
        "--tag",
        action="append",
        default=[],
        metavar="A,B",
        help="checks with any of these",
    )
    add("--dry-run", action="store_true", help="show what would run")
    add(
        "--timeout",
        type=float,
        default=120,
        metavar="SECONDS",
        help="for each script (default: 120)",
    )
    add(
        "--format",
        "--report",
        choices=("text", "json", "junit"),
        default="text",
        help="the report's form",
    )


def run(workspace: Workspace, options: Namespace) -> Result:
    from repotector.operations.verify import contracts as verify

    if options.format == "json":
        options.json = True
    has_action = options.words[:1] in (["run"], ["lint"], ["new"])
    action, *names = options.words if has_action else ["run", *options.words]
    if action == "lint":
        return verify.lint_contracts(workspace)
    if action == "new":
        if len(names) != 1 or len(options.scope) > 1:
            raise RepotectorError("`verify new` takes one name and at most one --scope")
        return verify.new_contract(workspace, names[0], options.scope[0] if options.scope else ".")
    if not 0 < options.timeout < 10**6:
        raise RepotectorError("--timeout takes a positive number of seconds")
    plan = verify.select(workspace, names, options.scope, options.tags)
    if options.dry_run:
        return plan
    # Scripts run in a session of their own. As after Ctrl-C, they must be stopped and torn down.
    signal.signal(signal.SIGTERM, signal.default_int_handler)
    return verify.verify(workspace, plan, options.timeout, options.format)


COMMAND = Command(
    REMEMBER,
    "Run the repository's verification contracts",
    run,
    arguments,
    details="A contract is shell code. Read one that you do not trust with --dry-run first.",
    examples=(
        "verify new checkout --scope src/checkout",
        "verify lint",
        "verify --scope src/checkout --tags smoke",
        "verify --format junit",
    ),
)
