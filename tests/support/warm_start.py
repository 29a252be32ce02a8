"""Runs the `repotector` command in a fork of a process that has done the imports already.

Imports are two thirds of what a command costs in a small repository. The fork runs the real entry
point, with its own folder, variables and streams. FRESH_STARTS=1 starts every command afresh.
"""

import atexit
import gc
import os
import pickle
import pkgutil
import signal
import subprocess
import sys
import tempfile
import threading
import traceback
from functools import cache
from importlib import import_module
from pathlib import Path

# These choose the program, or take effect as Python starts.
_READ_AT_START = ("PATH", "PYTHON", "LANG", "LC_", "TZ", "LD_")
_LEFT_COLD = ("repotector.server", "repotector.checks.python_startup")
_USUAL = {
    **os.environ,
    "PATH": os.pathsep.join([os.path.dirname(sys.executable), os.environ["PATH"]]),
}


def can_fork(environment):
    """Whether a fork would behave as a fresh start does. One command is served at a time."""
    return (
        sys.platform == "linux"
        and not environment.get("FRESH_STARTS")
        and threading.current_thread() is threading.main_thread()
        and _start_settings(environment) == _start_settings(_USUAL)
    )


def run_in_fork(command, folder, environment, stdin, timeout):
    """What `subprocess.run` would give."""
    parent, text = _parent(), {"encoding": "utf-8", "errors": "surrogateescape"}
    with tempfile.TemporaryDirectory() as scratch:
        streams = [Path(scratch, name) for name in ("in", "out", "err")]
        streams[0].write_text(stdin, **text)
        os.umask(mask := os.umask(0))
        pickle.dump((command, folder, environment, streams, mask, timeout), parent.stdin)
        parent.stdin.flush()
        status = pickle.load(parent.stdout)
        output = [each.read_text(**text) for each in streams[1:]]
    return subprocess.CompletedProcess(command, status, *output)


def _start_settings(environment):
    return {name: value for name, value in environment.items() if name.startswith(_READ_AT_START)}


@cache
def _parent():
    """It ends when its input closes, which is when the tests do."""
    pipes = {"stdin": subprocess.PIPE, "stdout": subprocess.PIPE}
    parent = subprocess.Popen([sys.executable, "-P", __file__], env=_USUAL, cwd="/", **pipes)
    atexit.register(parent.communicate)
    return parent


def _serve():
    sys.dont_write_bytecode = False
    for module in pkgutil.walk_packages(import_module("repotector").__path__, "repotector."):
        if not module.name.startswith(_LEFT_COLD):
            import_module(module.name)
    import_module("repotector.intent.validation").json_schema()
    gc.freeze()
    with open(os.dup(0), "rb") as requests, open(os.dup(1), "wb", 0) as replies:
        while requests.peek(1):
            request = pickle.load(requests)
            if (child := os.fork()) == 0:
                requests.close()
                replies.close()
                _become_command(*request)
            pickle.dump(os.waitstatus_to_exitcode(os.waitpid(child, 0)[1]), replies)


def _become_command(command, folder, environment, streams, mask, timeout):
    status = 1
    try:
        for number, file in enumerate(streams):
            handle = os.open(
                file, os.O_WRONLY | os.O_CREAT | os.O_APPEND if number else os.O_RDONLY
            )
            os.dup2(handle, number)
            os.close(handle)
        signal.alarm(timeout)
        os.umask(mask)
        os.chdir(folder)
        os.environ.clear()
        os.environ.update(environment)
        sys.argv = list(map(str, command))
        sys.modules["repotector.__main__"].main()
    except SystemExit as ending:
        status = ending.code or 0
    except BaseException:
        traceback.print_exc()
    finally:
        sys.stdout.flush()
        sys.stderr.flush()
        os._exit(status)


if __name__ == "__main__":
    _serve()
