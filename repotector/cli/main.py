"""Finds the command, runs it, and turns its result or error into output and an exit status."""

from __future__ import annotations

import gc
import os
import sys

from repotector import __version__
from repotector.base.errors import RepotectorError
from repotector.cli.command import command_names, load_command
from repotector.cli.output import (
    discard,
    prepare_streams,
    print_error,
    progress_bar,
    say,
    show,
    write,
)
from repotector.cli.usage import overview, parser_for, unknown_command
from repotector.cli.visit_option import count_as_activity
from repotector.workspace.workspace import Workspace

_INTERRUPTED, _BROKEN_PIPE = 130, 141


def run(arguments: list[str]) -> int:
    """Run one command line, and give its exit status."""
    # A command is short and makes few cycles. Those that serve switch the collector back on.
    gc.disable()
    prepare_streams()
    try:
        status = _dispatch(arguments)
        sys.stdout.flush()
        return status
    except RepotectorError as error:
        print_error(error)
    except KeyboardInterrupt:
        return _INTERRUPTED
    except BrokenPipeError:
        discard(sys.stdout)
        return _BROKEN_PIPE
    except Exception as error:
        # Python's own exit status for this is 1, which would read as "findings".
        if os.environ.get("REPOTECTOR_DEBUG"):
            raise
        hint = "please report it; REPOTECTOR_DEBUG=1 shows where"
        print_error(RepotectorError(f"a fault in Repotector: {error!r}", hint))
    return 2


def _dispatch(arguments: list[str]) -> int:
    folder, name, rest = _split(arguments)
    if name in ("--version", "-V"):
        say(f"repotector {__version__}")
        return 0
    if name == "__complete":
        from repotector.cli.completion import completions

        if offers := completions(rest):
            write("\n".join(offers), sys.stdout)
        return 0
    if name == "help" and rest:
        name, rest = rest[0], [*rest[1:], "--help"]
    if name in ("", "help", "--help", "-h"):
        say(overview())
        return 0
    if name not in command_names():
        raise unknown_command(name)
    command = load_command(name)
    options = parser_for(name, command).parse_args(rest)
    index_file = os.environ.get("GIT_INDEX_FILE")
    with Workspace(folder, index_file=index_file, progress=progress_bar()) as workspace:
        result = workspace.perform(lambda workspace: command.run(workspace, options))
        if result is not None:
            show(result, as_json="json" in options)
        count_as_activity(workspace, command)
    return getattr(result, "exit_status", 0)


def _split(arguments: list[str]) -> tuple[str, str, list[str]]:
    """The folder that `-C` options lead to, the command's name, and its own arguments."""
    folder, passed_on = ".", []
    rest = list(arguments)
    while rest[:1] in (["-C"], ["--json"]):
        option = rest.pop(0)
        if option == "--json":
            passed_on.append(option)
        elif rest:
            folder = os.path.join(folder, rest.pop(0))
        else:
            raise RepotectorError("-C needs a folder")
    return folder, rest[0] if rest else "", [*passed_on, *rest[1:]]
