"""Finds the client that started this hook."""

import os
from collections.abc import Iterator
from contextlib import suppress
from itertools import islice

from repotector.base.files import read_optional
from repotector.base.text import decode_path
from repotector.register.liveness import Process, ancestors

_MOST_GENERATIONS = 4
_LAUNCHERS = frozenset("sh bash zsh dash ksh fish env uv uvx".split())


def client_process(client: str) -> Process | None:
    """None without /proc, or if no near ancestor bears its name. The lease then ends the visit."""
    return next((Process.of(pid) for pid, names in _lineage() if client in names), None)


def launcher(client: str) -> Process | None:
    """The client or, if it goes by another name, whatever had a shell run this hook."""
    others = (Process.of(pid) for pid, names in _lineage() if _LAUNCHERS.isdisjoint(names[:1]))
    return client_process(client) or next(others, None)


def _lineage() -> Iterator[tuple[int, list[str]]]:
    """Each near ancestor, with the names of its program and of the script that this may run."""
    with suppress(OSError):
        for pid in islice(ancestors(), _MOST_GENERATIONS):
            words = decode_path(read_optional(f"/proc/{pid}/cmdline") or b"").split("\0")
            programs = [word for word in words if not word.startswith("-")][:2]
            yield pid, [os.path.basename(word).partition(".")[0] for word in programs]
