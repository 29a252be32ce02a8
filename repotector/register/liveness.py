"""Whether the process behind a visit still runs, and which processes started this one."""

from __future__ import annotations

import os
import sys
from collections.abc import Iterator

from repotector.base.files import read_optional
from repotector.base.hints import NamedTuple
from repotector.base.text import decode_path

# Places in what `_status` gives.
_STATE, _PARENT, _START_TIME = 0, 1, 19


class Process(NamedTuple):
    pid: int
    start: str
    """When the process started, which tells it from a later one with the same id. If that is
    unknown, only the lease can end its visit."""
    machine: str

    @classmethod
    def of(cls, pid: int) -> Process | None:
        """The running process with this id. None if it has ended."""
        start = _start_of(pid)
        return None if start is None else cls(pid, start, this_machine())

    @property
    def is_gone(self) -> bool:
        """Whether the process is known to have ended, which only its own machine can tell."""
        if self.machine != this_machine():
            return False
        start = _start_of(self.pid)
        return start is None or bool(start and self.start and start != self.start)

    @property
    def began_since_boot(self) -> bool:
        """Whether the process started since this machine last booted.

        That tells apart two machines that have the same name.
        """
        return bool(_boot()) and self.start.startswith(f"{_boot()}:")


def this_machine() -> str:
    """A name for this machine.

    A container or a sandbox counts as a machine of its own, since each numbers its processes
    afresh.
    """
    if sys.platform == "win32":
        return os.environ.get("COMPUTERNAME", "")
    name = os.uname().nodename
    namespace = "/proc/self/ns/pid"
    return f"{name} {os.readlink(namespace)}" if os.path.islink(namespace) else name


def ancestors() -> Iterator[int]:
    """This process's parent, and so on, as far as the system shows them."""
    if sys.platform == "linux":
        pid = os.getppid()
        while status := _status(pid):
            yield pid
            pid = int(status[_PARENT])
    else:
        import psutil  # type: ignore[import-untyped]

        try:
            process = psutil.Process()
            while process := process.parent():
                yield process.pid
        except (psutil.Error, OSError):
            return


def command_line(pid: int) -> list[str]:
    """The words that a process was started with. The list is empty if they cannot be seen."""
    if sys.platform == "linux":
        return decode_path(_from_proc(f"{pid}/cmdline")).split("\0")[:-1]
    else:  # noqa: RET505 (mypy skips only a branch of another platform)
        import psutil

        try:
            return list(psutil.Process(pid).cmdline())
        except (psutil.Error, OSError):
            return []


def _start_of(pid: int) -> str | None:
    """When the process started: None if it has ended, and empty if the system does not say.

    It does without psutil, which is too slow to import in a hook.
    """
    try:
        _probe(pid)
    except ProcessLookupError:
        return None
    except OSError:
        return ""
    status = _status(pid)
    if not status:
        return ""
    is_dead = status[_STATE] in (b"Z", b"X")
    return None if is_dead else f"{_boot()}:{status[_START_TIME].decode()}"


def _probe(pid: int) -> None:
    """Check that the process exists, and raise ProcessLookupError if it does not."""
    if sys.platform == "win32":
        import _winapi  # There, signal 0 is Ctrl-C.

        no_such_process = 87  # ERROR_INVALID_PARAMETER
        try:
            handle = _winapi.OpenProcess(_winapi.SYNCHRONIZE, False, pid)
        except OSError as error:
            raise (ProcessLookupError if error.winerror == no_such_process else error) from None
        has_ended = _winapi.WaitForSingleObject(handle, 0) == _winapi.WAIT_OBJECT_0
        _winapi.CloseHandle(handle)
        if has_ended:
            raise ProcessLookupError
    else:
        os.kill(pid, 0)


def _status(pid: int) -> list[bytes]:
    """The fields of proc(5) that follow the name."""
    return _from_proc(f"{pid}/stat").rpartition(b")")[2].split()


def _boot() -> str:
    return _from_proc("sys/kernel/random/boot_id")[:8].decode()


def _from_proc(path: str) -> bytes:
    try:
        return (read_optional(f"/proc/{path}") or b"") if sys.platform == "linux" else b""
    except OSError:
        return b""
