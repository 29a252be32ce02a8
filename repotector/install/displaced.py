"""Moves aside a git hook that our lines cannot be added to, so that ours can run it instead.

It goes to a twin folder, which stands beside the hooks folder and links to everything else in it.
The hook so keeps its name, depth and neighbours, whatever it works out from its own path.
"""

from __future__ import annotations

import os
from collections.abc import Sequence

from repotector.install.hook_scripts import EVENTS

_SUFFIX = ".before-repotector"


def twin_of(file: str) -> str:
    folder, name = os.path.split(file)
    return os.path.join(folder + _SUFFIX, name)


def is_displaced(file: str) -> bool:
    return os.path.lexists(twin_of(file)) and not _is_link_back(twin_of(file))


def call_to_displaced(file: str) -> str:
    theirs = f'"$(CDPATH= cd -- "$(dirname -- "$0")" && pwd -P){_SUFFIX}/{os.path.basename(file)}"'
    return f'theirs={theirs}\n[ ! -x "$theirs" ] || exec "$theirs" "$@"'


def displace(file: str) -> None:
    """Move a hook to the twin folder, after linking its neighbours there."""
    folder, twin = os.path.dirname(file), twin_of(file)
    os.makedirs(os.path.dirname(twin), exist_ok=True)
    for name in os.listdir(folder):
        link = twin_of(os.path.join(folder, name))
        if not (name in EVENTS or name.endswith(".sample") or os.path.lexists(link)):
            os.symlink(_target_of_link_back(link), link)
    os.replace(file, twin)


def restore(files: Sequence[str]) -> None:
    """Move hooks back to their places, where those are free.

    The twin folder is removed once it holds no hook.
    """
    for file in files:
        if is_displaced(file) and not os.path.lexists(file):
            os.rename(twin_of(file), file)
    for twins in filter(os.path.isdir, {os.path.dirname(twin_of(file)) for file in files}):
        rest = [os.path.join(twins, name) for name in os.listdir(twins)]
        if all(map(_is_link_back, rest)):
            for link in rest:
                os.remove(link)
            os.rmdir(twins)


def _is_link_back(link: str) -> bool:
    return os.path.islink(link) and os.readlink(link) == _target_of_link_back(link)


def _target_of_link_back(link: str) -> str:
    folder, name = os.path.split(link)
    return os.path.join(os.pardir, os.path.basename(folder).removesuffix(_SUFFIX), name)
