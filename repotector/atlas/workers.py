"""Runs a pure function over many blobs, on all cores when that pays.

The workers are plain child interpreters that end with their pipe. Those of `multiprocessing` would
inherit the MCP server's stdin, outlive a killed parent, and import from the current folder.
"""

from __future__ import annotations

import gc
import marshal
import os
import subprocess
import sys
from collections.abc import Callable, Iterable, Iterator
from importlib import import_module
from itertools import chain, islice
from typing import IO, Any

from repotector.base.errors import RepotectorError

BlobFunction = Callable[[bytes | None, str], Any]
Job = tuple[bytes | None, str]

_BATCH_BYTES = 200_000
_BATCH_JOBS = 200
# Starting a worker costs about as much as parsing one batch.
_FEWEST_PARALLEL_BATCHES = 4
_MOST_WORKERS = 12


def run(function: BlobFunction, jobs: Iterable[Job]) -> Iterator[Any]:
    """`function(*job)` for each job, in order. Its results must be built-in types."""
    batches = _batched(jobs)
    first = list(islice(batches, max(_FEWEST_PARALLEL_BATCHES, 2 * worker_count())))
    workers = min(worker_count(), len(first) // 2)
    if len(first) < _FEWEST_PARALLEL_BATCHES or workers < 2:
        return (function(*job) for batch in chain(first, batches) for job in batch)
    return _run_in_workers(function, chain(first, batches), workers)


def worker_count() -> int:
    chosen = os.environ.get("REPOTECTOR_WORKERS", "")
    if chosen.isdecimal():
        return int(chosen)
    cores = len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count()
    return min(cores or 1, _MOST_WORKERS)


def _batched(jobs: Iterable[Job]) -> Iterator[list[Job]]:
    batch: list[Job] = []
    size = 0
    for job in jobs:
        batch.append(job)
        size += len(job[0] or b"")
        if size >= _BATCH_BYTES or len(batch) >= _BATCH_JOBS:
            yield batch
            batch, size = [], 0
    if batch:
        yield batch


def _run_in_workers(
    function: BlobFunction, batches: Iterator[list[Job]], count: int
) -> Iterator[Any]:
    from collections import deque
    from concurrent.futures import Future, ThreadPoolExecutor
    from queue import SimpleQueue

    # -P keeps the repository under study off the workers' import path.
    command = [sys.executable, "-P", "-m", __name__, function.__module__, function.__name__]
    pipes: dict[str, Any] = {"stdin": subprocess.PIPE, "stdout": subprocess.PIPE}
    workers = [subprocess.Popen(command, **pipes) for _ in range(count)]
    idle: SimpleQueue[subprocess.Popen[bytes]] = SimpleQueue()
    for worker in workers:
        idle.put(worker)

    def ask(batch: list[Job]) -> Any:
        worker = idle.get()
        assert worker.stdin and worker.stdout
        try:
            _send(worker.stdin, batch)
            return _receive(worker.stdout)
        except (EOFError, OSError):
            raise RepotectorError(
                "a parsing process died", "run again with REPOTECTOR_WORKERS=1 to see why"
            ) from None
        finally:
            idle.put(worker)

    threads = ThreadPoolExecutor(count)
    under_way: deque[Future[Any]] = deque()
    try:
        for batch in batches:
            under_way.append(threads.submit(ask, batch))
            while len(under_way) > 8 * count or (under_way and under_way[0].done()):
                yield from under_way.popleft().result()
        for future in under_way:
            yield from future.result()
    finally:
        for worker in workers:
            worker.kill()
        threads.shutdown(cancel_futures=True)
        for worker in workers:
            worker.communicate()


def _send(stream: IO[bytes], value: Any) -> None:
    data = marshal.dumps(value)
    stream.write(len(data).to_bytes(8) + data)
    stream.flush()


def _receive(stream: IO[bytes]) -> Any:
    return marshal.loads(stream.read(int.from_bytes(stream.read(8))))


def _serve(function: BlobFunction) -> None:
    gc.disable()
    try:
        while True:
            _send(sys.stdout.buffer, [function(*job) for job in _receive(sys.stdin.buffer)])
    except (EOFError, BrokenPipeError, KeyboardInterrupt):
        os._exit(0)


if __name__ == "__main__":
    _serve(getattr(import_module(sys.argv[1]), sys.argv[2]))
