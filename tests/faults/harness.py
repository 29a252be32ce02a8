"""Runs a command so that its Nth write meets a fault.

A write is a change to a file or a folder, or an SQLite statement that changes something. The
command runs in a fork of the test, which spares each trial the imports.
"""

import _sqlite3
import errno
import os
import pkgutil
import random
import shutil
import signal
import sys
import tempfile
import traceback
from functools import cache
from importlib import import_module
from typing import NamedTuple

import repotector
from repotector.cli.main import run

KILL, INTERRUPT, DISK_FULL = FAULTS = ("kill", "interrupt", "full")

_CHANGES = {f"os.{name}" for name in "chmod link mkdir remove rename rmdir symlink".split()}
_TAKES_SPACE = ("open", "os.mkdir", "os.symlink", "fsync")
_SQL_CHANGES = ("CREATE", "INSERT", "UPDATE", "DELETE", "COMMIT")


class Outcome(NamedTuple):
    status: int
    output: str
    """Both streams."""
    writes: list[str]
    """Each write that was reached."""


def run_with_fault(repo, arguments, fault=None, at=None, stdin=""):
    """Write number `at`, counted from 0, meets the fault. A disk that is full stays full."""
    _import_everything()
    with tempfile.TemporaryFile() as given, _log() as output, _log() as writes:
        given.write(stdin.encode())
        given.seek(0)
        if (child := os.fork()) == 0:
            try:
                _take_streams(given, output)
                os.chdir(repo.path)
                _Saboteur(str(repo.path), fault, at, writes.fileno()).start()
                os._exit(run(list(arguments)))
            except BaseException:
                traceback.print_exc()
            finally:
                os._exit(1)
        status = os.waitstatus_to_exitcode(os.waitpid(child, 0)[1])
        outcome = Outcome(status, _text(output), _text(writes).splitlines())
    assert "Traceback" not in outcome.output, outcome.output
    return outcome


def succeed(repo, *arguments, stdin=""):
    outcome = run_with_fault(repo, arguments, stdin=stdin)
    assert outcome.status == 0, f"{arguments}\n{outcome.output}"
    return outcome.output


def trials(repo, arguments, samples, stdin=""):
    """Run the command in `repo` with one fault after another, each from the same start.

    The faults are a seeded sample. AT_EVERY_WRITE=kill,interrupt,full tries them all.
    """
    _reset(repo)
    usual, _, writes = run_with_fault(repo, arguments, stdin=stdin)
    assert writes, f"{arguments} wrote nothing"
    chosen = os.environ.get("AT_EVERY_WRITE")
    faults = chosen.split(",") if chosen else FAULTS
    assert set(faults) <= set(FAULTS)
    cases = [(fault, at) for at in range(len(writes)) for fault in faults]
    if not chosen:
        cases = random.Random(arguments[0]).sample(cases, min(samples, len(cases)))
    for fault, at in cases:
        print(f"{fault} at {writes[at]}")
        _reset(repo)
        outcome = run_with_fault(repo, arguments, fault, at, stdin)
        if fault == DISK_FULL and outcome.status != usual:
            assert "free some space" in outcome.output, outcome.output
        _age_scraps(repo)
        yield outcome


class _Saboteur:
    def __init__(self, root, fault, at, log):
        self.root, self.fault, self.at, self.log = root, fault, at, log
        self.seen = 0
        self.process = os.getpid()

    def start(self):
        connect, fsync = _sqlite3.connect, os.fsync

        def traced(file, *arguments, **options):
            connection = connect(file, *arguments, **options)
            if self._counts(file):
                connection.set_trace_callback(self._statement)
            return connection

        _sqlite3.connect = traced
        os.fsync = lambda handle: self._write("fsync", "") or fsync(handle)
        sys.addaudithook(self._event)

    def _counts(self, path):
        """The cache has tests of its own, and its many writes would crowd out the others."""
        return self.root in str(path) and "/repotector/cache" not in str(path)

    def _event(self, event, arguments):
        opens_to_write = event == "open" and arguments[2] & (os.O_WRONLY | os.O_RDWR)
        if not (opens_to_write or event in _CHANGES):
            return
        path = arguments[event == "os.symlink"]
        if self._counts(path) and not (event == "os.mkdir" and os.path.isdir(path)):
            self._write(event, os.path.relpath(path, self.root))

    def _statement(self, statement):
        if statement.lstrip().upper().startswith(_SQL_CHANGES):
            self._write("sql", " ".join(statement.split()[:3]))

    def _write(self, kind, what):
        if os.getpid() != self.process:
            return
        is_due, self.seen = self.seen == self.at, self.seen + 1
        if self.fault is None:
            os.write(self.log, f"{kind} {what}\n".encode())
        elif self.fault == DISK_FULL:
            if self.seen > self.at and kind in _TAKES_SPACE:
                raise OSError(errno.ENOSPC, os.strerror(errno.ENOSPC), what)
        elif is_due and self.fault == KILL:
            os.kill(self.process, signal.SIGKILL)
        elif is_due and kind == "sql":
            # SQLite drops what its trace callback raises, so the signal has to come after it.
            signal.signal(signal.SIGALRM, signal.default_int_handler)
            signal.setitimer(signal.ITIMER_REAL, 0.0002)
        elif is_due:
            raise KeyboardInterrupt


@cache
def _import_everything():
    for module in pkgutil.walk_packages(repotector.__path__, "repotector."):
        if module.name.split(".")[1] in ("guard", "operations", "visits", "workspace", "intent"):
            import_module(module.name)
    import_module("repotector.intent.validation").json_schema()


def _take_streams(given, output):
    for source, target in ((given, 0), (output, 1), (output, 2)):
        os.dup2(source.fileno(), target)
    sys.stdin, sys.stdout, sys.stderr = (os.fdopen(fd, mode, 1) for fd, mode in enumerate("rww"))


def _log():
    return tempfile.TemporaryFile("a+b")


def _text(log):
    log.seek(0)
    return log.read().decode()


def _reset(repo):
    """Back to the state before the first trial. A copy would not do: visits know their path."""
    pristine = repo.path.with_name("pristine")
    if pristine.exists():
        shutil.rmtree(repo.path)
        shutil.copytree(pristine, repo.path, symlinks=True)
    else:
        shutil.copytree(repo.path, pristine, symlinks=True)


def _age_scraps(repo):
    """The next run would wait a moment, in case their writer were still alive."""
    for scrap in repo.path.rglob("*.tmp"):
        os.utime(scrap, (0, 0))
