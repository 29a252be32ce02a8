"""Paths in a repository, and the file on disk that a person or an agent means by a path.

A path in a repository uses `/` and starts at the root, which is "".
"""

import os
import re
import sys
from collections.abc import Iterable, Iterator

LONGEST = 4096


def folder_of(path: str) -> str:
    return path.rpartition("/")[0]


def join(folder: str, name: str) -> str:
    return f"{folder}/{name}" if folder and name else folder or name


def ancestors(folder: str) -> Iterator[str]:
    """`folder`, then each folder above it, ending with the root."""
    while folder:
        yield folder
        folder = folder_of(folder)
    yield ""


def follow(folder: str, relative: str) -> str | None:
    """Where a relative path, with either kind of slash, leads. None if out of the repository."""
    parts = folder.split("/") if folder else []
    for part in relative.replace("\\", "/").split("/"):
        if part == "..":
            if not parts:
                return None
            parts.pop()
        elif part not in ("", "."):
            parts.append(part)
    return "/".join(parts)


def follow_all(folder: str, relatives: Iterable[str]) -> list[str]:
    """Where each path leads from `folder`, leaving out those that leave the repository."""
    return [path for each in relatives if (path := follow(folder, each)) is not None]


def is_within(path: str, folder: str) -> bool:
    return not folder or path == folder or path.startswith(f"{folder}/")


def is_env_file(path: str) -> bool:
    """Whether it is named like a file of environment variables, where any value may be secret."""
    name = path.rpartition("/")[2].lower()
    is_dotted = name.startswith((".env.", ".env-", ".env_"))
    return is_dotted or name.endswith((".env", ".envrc", ".flaskenv")) or name == ".dev.vars"


def absolute(folder: str, given: str) -> str:
    """The absolute path of `given`, taken from `folder`, with a drive as this system writes it."""
    return os.path.join(folder, with_drive(given) if sys.platform == "win32" else given)


def with_drive(path: str) -> str:
    r"""`C:/x` for Git Bash's `/c/x`, `/cygdrive/c/x`, Cursor's `/c:/x` and Windows' `\\?\C:\x`."""
    return re.sub(r"^(?:(?:/cygdrive)?/|\\\\[?.]\\)([A-Za-z]):?(?:[/\\]|$)", r"\1:/", path)


def real(file: str) -> str:
    """The path with links resolved, in the letter case that it has on disk."""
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
    """The path as git spells it: with `/`, and on macOS with composed accents."""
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
