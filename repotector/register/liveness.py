"""Whether the process behind a visit still runs."""

from __future__ import annotations

import os
from collections.abc import Iterator

from repotector.base.files import read_optional
from repotector.base.hints import NamedTuple


class Process(NamedTuple):
    pid: int
    start: str
    """Tells it from a later process with the same id. Empty where the system does not say."""
    machine: str

    @classmethod
    def of(cls, pid: int) -> Process | None:
        """None if it cannot be watched. On Windows, probing a process would signal it."""
        start = _start_of(pid) if os.name == "posix" else None
        return None if start is None else cls(pid, start, this_machine())

    @property
    def is_gone(self) -> bool:
        """Only its own machine can tell."""
        if self.machine != this_machine():
            return False
        start = _start_of(self.pid)
        return start is None or bool(start and self.start and start != self.start)

    @property
    def began_since_boot(self) -> bool:
        """Two machines may have one name, but never one boot."""
        return bool(_boot()) and self.start.startswith(f"{_boot()}:")


def this_machine() -> str:
    """Containers and sandboxes count as machines: each numbers its processes afresh."""
    name = os.uname().nodename if os.name == "posix" else os.environ.get("COMPUTERNAME", "")
    namespace = "/proc/self/ns/pid"
    return f"{name} {os.readlink(namespace)}" if os.path.islink(namespace) else name


def ancestors() -> Iterator[int]:
    """This process's parent, and so on, as far as /proc shows them."""
    pid = os.getppid()
    try:
        while status := read_optional(f"/proc/{pid}/stat"):
            yield pid
            pid = int(status.rpartition(b")")[2].split()[1])
    except OSError:
        return


def _start_of(pid: int) -> str | None:
    try:
        os.kill(pid, 0)
        status = read_optional(f"/proc/{pid}/stat")
    except ProcessLookupError:
        return None
    except PermissionError:
        return ""
    if status is None:
        return ""
    # See proc(5). The fields after the name begin with the state; the 20th is the start time.
    fields = status.rpartition(b")")[2].split()
    return None if fields[0] in b"ZX" else f"{_boot()}:{fields[19].decode()}"


def _boot() -> str:
    try:
        return (read_optional("/proc/sys/kernel/random/boot_id") or b"")[:8].decode()
    except PermissionError:
        return ""
