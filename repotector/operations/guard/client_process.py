"""Finds the client that started this hook."""

import os

from repotector.base.files import read_optional
from repotector.base.text import decode_path
from repotector.register.liveness import Process

_MOST_GENERATIONS = 4


def client_process(client: str) -> Process | None:
    """None without /proc, or if no near ancestor bears its name. The lease then ends the visit."""
    pid = os.getppid()
    try:
        for _ in range(_MOST_GENERATIONS):
            words = decode_path(read_optional(f"/proc/{pid}/cmdline") or b"").split("\0")
            programs = [word for word in words if not word.startswith("-")][:2]
            if any(os.path.basename(word).partition(".")[0] == client for word in programs):
                return Process.of(pid)
            status = read_optional(f"/proc/{pid}/stat")
            if not status:
                break
            pid = int(status.rpartition(b")")[2].split()[1])
    except OSError:
        pass
    return None
