"""Finds the file that a person or an agent means, however they spell its path."""

import os
import re
import sys

LONGEST = 4096


def absolute(folder: str, given: str) -> str:
    """`given` from `folder`, with a drive as this system writes it."""
    return os.path.join(folder, with_drive(given) if sys.platform == "win32" else given)


def with_drive(path: str) -> str:
    r"""`C:/x` for Git Bash's `/c/x`, `/cygdrive/c/x`, Cursor's `/c:/x` and Windows' `\\?\C:\x`."""
    return re.sub(r"^(?:(?:/cygdrive)?/|\\\\[?.]\\)([A-Za-z]):?(?:[/\\]|$)", r"\1:/", path)


def real(file: str) -> str:
    """Free of links, and spelled as on the disk."""
    return as_on_disk(os.path.realpath(file))


def as_on_disk(file: str) -> str:
    """An absolute path in the letter case of the files that exist, where the disk ignores case."""
    folder, names = file, []
    while os.path.basename(folder):
        folder, name = os.path.split(folder)
        names.append(name)
    for name in reversed(names):
        # Listing a large folder is slow, and needless where the other case names nothing.
        if os.path.lexists(os.path.join(folder, name.swapcase())):
            name = _listed_as(folder, name)
        folder = os.path.join(folder, name)
    return folder


def as_in_git(path: str) -> str:
    """On macOS git composes accents, in whichever form the disk keeps them."""
    path = path.replace(os.sep, "/")
    return _composed(path) if sys.platform == "darwin" else path


def _listed_as(folder: str, name: str) -> str:
    try:
        listed = os.listdir(folder)
    except OSError:
        return name
    if name in listed or not os.path.lexists(os.path.join(folder, name)):
        return name
    folded = _composed(name).casefold()
    return next((each for each in listed if _composed(each).casefold() == folded), name)


def _composed(name: str) -> str:
    if name.isascii():
        return name
    from unicodedata import normalize

    return normalize("NFC", name)
