"""Fills the blob cache from other processes, while this one does work that needs only one core."""

from __future__ import annotations

import gc
import marshal
import os
import subprocess
import sys
import tempfile
from collections.abc import Mapping
from importlib import import_module

from repotector.atlas.blob_cache import BlobCache, Scan
from repotector.atlas.workers import worker_count
from repotector.git.repository import Repository
from repotector.git.snapshot import Snapshot

_FEWEST_BLOBS, _BLOBS_A_PROCESS = 150, 2000


def head_start(root: str, blobs: BlobCache, scan: Scan, places: Mapping[str, str]) -> None:
    """Have idle cores run `scan` on the committed blobs in `places`, until `blobs` is asked."""
    worthwhile = (len(places) - _FEWEST_BLOBS) // _BLOBS_A_PROCESS + 1
    processes = min(worker_count() - 1, worthwhile)
    function = scan.function.__module__, scan.function.__name__
    children = []
    for number in range(processes):
        share = dict(list(places.items())[number::processes])
        # A file, since writing to a pipe would wait for the child to start.
        with tempfile.TemporaryFile() as orders:
            marshal.dump((root, blobs.folder, (scan.name, function, *scan[2:]), share), orders)
            orders.seek(0)
            child = subprocess.Popen(
                [sys.executable, "-P", "-m", __name__],
                stdin=orders,
                stdout=subprocess.DEVNULL,
                stderr=subprocess.DEVNULL,
                env={**os.environ, "REPOTECTOR_WORKERS": "1"},
            )
        children.append(child)
    blobs.expect_from(scan, children)


def _fill() -> None:
    gc.disable()
    root, folder, (name, (module, function), *rest), places = marshal.load(sys.stdin.buffer)
    if hasattr(os, "nice"):
        os.nice(10)
    blobs = BlobCache(Repository.discover(root), folder)
    blobs.places = places
    scan = Scan(name, getattr(import_module(module), function), *rest)
    list(blobs.results(scan, Snapshot(None), [(oid, "") for oid in places]))


if __name__ == "__main__":
    _fill()
