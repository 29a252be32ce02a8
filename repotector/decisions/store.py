"""Where a new record's file goes."""

from __future__ import annotations

import os
from collections.abc import Sequence

from repotector.base.files import OWN_FOLDER, contained, write_inside
from repotector.base.paths import ancestors, join
from repotector.decisions import scope
from repotector.decisions.layout import CANDIDATE_FOLDER, CONFIRMED_FOLDER, REJECTED_FOLDER, Layout
from repotector.decisions.record import CONFIRMED, Record
from repotector.decisions.writing import render
from repotector.intent.globs import fold_name


def write_record(root: str, layout: Layout, record: Record, name: str) -> str:
    """Writes a new file and gives its path. A name that is taken gets a number."""
    store = join(record.base, layout.roots[0])
    subfolders = (CONFIRMED_FOLDER, CANDIDATE_FOLDER, REJECTED_FOLDER)
    file, number = f"{name}.md", 1
    while any(os.path.lexists(f"{root}/{store}/{subfolder}/{file}") for subfolder in subfolders):
        number += 1
        file = f"{name}-{number}.md"
    path = f"{store}/{CONFIRMED_FOLDER if record.status == CONFIRMED else CANDIDATE_FOLDER}/{file}"
    write_inside(root, path, render(record).encode("utf-8", "replace"))
    return path


def is_taken(root: str, path: str) -> bool:
    """Whether a file has this name, or one that a disk blind to letter case would take for it."""
    folder, _, name = path.rpartition("/")
    real = contained(root, folder)
    return os.path.isdir(real) and fold_name(name) in map(fold_name, os.listdir(real))


def nearest_base(root: str, layout: Layout, paths: Sequence[str], here: str = "") -> str:
    """The deepest folder with a store of its own that holds all of `paths`, or else `here`."""
    store = layout.roots[0]
    # Another tool's root, such as docs, is a store only where it holds our subfolders.
    marks = [""] if store == OWN_FOLDER else [CONFIRMED_FOLDER, CANDIDATE_FOLDER]
    stems = [scope.stem_of(path) for path in paths]
    shared = os.path.commonpath(stems) if stems else here
    for base in ancestors(shared.replace(os.sep, "/")):
        if any(os.path.isdir(os.path.join(root, base, store, mark)) for mark in marks):
            return base
    return ""
