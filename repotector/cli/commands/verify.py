"""`repotector verify`."""

from __future__ import annotations

from argparse import ArgumentParser, Namespace

from repotector.base.errors import RepotectorError
from repotector.cli.command import REMEMBER, Command
from repotector.operations.result import Result
from repotector.workspace.workspace import Workspace


def arguments(parser: ArgumentParser) -> None:
    add = parser.add_argument
    add(
        "words",
        nargs="*",
        metavar="[run|lint|new] NAME",
        help="checks or contracts to run; a contract to make",
    )
    add("--scope", action="append", default=[], metavar="PATH", help="those about this path")
    add(
        "--tags",
        "--tag",
        action="append",
        default=[],
        metavar="A,B",
        help="a contract's checks with any of these",
    )
    add("--dry-run", action="store_true", help="show what would run")
    add(
        "--timeout",
        type=float,
        default=120,
        metavar="SECONDS",
        help="for each script of a contract (default: 120)",
    )
    add(
        "--format",
        "--report",
        choices=("text", "json", "junit"),
        default="text",
        help="the report's form",
    )


def run(workspace: Workspace, options: Namespace) -> Result:
    from repotector.cli.check_progress import watching_checks
    from repotector.operations.verify import contracts
    from repotector.operations.verify.run import select, verify

    if options.format == "json":
        options.json = True
    has_action = options.words[:1] in (["run"], ["lint"], ["new"])
    action, *names = options.words if has_action else ["run", *options.words]
    if action == "lint":
        return contracts.lint_contracts(workspace)
    if action == "new":
        if len(names) != 1 or len(options.scope) > 1:
            raise RepotectorError("`verify new` takes one name and at most one --scope")
        return contracts.new_contract(
            workspace, names[0], options.scope[0] if options.scope else "."
        )
    if not 0 < options.timeout < 10**6:
        raise RepotectorError("--timeout takes a positive number of seconds")
    plan = select(workspace, names, options.scope, options.tags)
    if options.dry_run:
        return plan
    return verify(workspace, plan, options.timeout, options.format, watching_checks())


COMMAND = Command(
    REMEMBER,
    "Run the project's checks and verification contracts",
    run,
    arguments,
    details="Both are shell code. Read what you do not trust with --dry-run first.",
    examples=(
        "verify",
        "verify new checkout --scope src/checkout",
        "verify lint",
        "verify --scope src/checkout --tags smoke",
        "verify --format junit",
    ),
)
