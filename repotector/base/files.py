"""Reads and writes that are atomic and never follow a link out of the repository."""

from __future__ import annotations

import os
import stat
import sys
import time

from repotector.base.errors import RepotectorError
from repotector.base.text import show_path

OWN_FOLDER = ".repotector"
_SCRATCH_START, _SCRATCH_END = ".repotector-", ".tmp"
SCRATCH_GLOB = f"{_SCRATCH_START}*{_SCRATCH_END}"
_LONGEST_WRITE_SECONDS, _PAUSE_SECONDS = 3, 0.02
# Windows replaces no file that is open, and its virus scanners open every new one.
_RETRIES = 50 if sys.platform == "win32" else 0


def is_own_path(path: str) -> bool:
    return path.startswith(OWN_FOLDER + "/")


def contained(root: str, path: str) -> str:
    """Where `path` really is. Refuses one that links lead out of `root`, or into `.git`."""
    real_root = os.path.realpath(root)
    real = os.path.realpath(os.path.join(real_root, path))
    inside = real.startswith(os.path.join(real_root, ""))
    if not inside or ".git" in real[len(real_root) :].lower().split(os.sep):
        raise RepotectorError(
            f"{show_path(path)} leads outside the repository's own files",
            "replace the link with a real file or folder",
        )
    return real


def read_optional(file: str) -> bytes | None:
    try:
        with open(file, "rb") as stream:
            return stream.read()
    except (FileNotFoundError, NotADirectoryError):
        return None


def read_inside(root: str, path: str) -> bytes | None:
    return read_optional(contained(root, path))


def scratch_name(file: str) -> str:
    """A name beside `file` that no other writer will pick."""
    return os.path.join(os.path.dirname(file), _SCRATCH_START + os.urandom(6).hex() + _SCRATCH_END)


def is_scratch(name: str) -> bool:
    return name.startswith(_SCRATCH_START) and name.endswith(_SCRATCH_END)


def remove_scraps(folder: str) -> None:
    """Clear away the scratch files of killed writers. A live one is given time to finish."""
    for name in filter(is_scratch, os.listdir(folder) if os.path.isdir(folder) else ()):
        scrap = os.path.join(folder, name)
        try:
            while abs(time.time() - os.lstat(scrap).st_mtime) < _LONGEST_WRITE_SECONDS:
                time.sleep(_PAUSE_SECONDS)
        except OSError:
            continue
        remove_quietly(scrap)


def remove_quietly(file: str) -> None:
    try:  # noqa: SIM105 (hooks cannot afford contextlib)
        os.remove(file)
    except OSError:
        pass


def write_atomic(file: str, data: bytes, *, durable: bool = True, mode: int = 0o666) -> None:
    """Replace `file` whole or not at all. It keeps its permissions; a new one gets `mode`."""
    os.makedirs(os.path.dirname(file), exist_ok=True)
    if durable:
        remove_scraps(os.path.dirname(file))
    scratch = scratch_name(file)
    try:
        kept = stat.S_IMODE(os.stat(file).st_mode) if os.path.exists(file) else None
        # The copy of a private file must be private from its first byte.
        first = mode if kept is None else 0o600
        with open(scratch, "xb", opener=lambda name, flags: os.open(name, flags, first)) as stream:
            stream.write(data)
            if durable:
                stream.flush()
                os.fsync(stream.fileno())
        if kept is not None:
            os.chmod(scratch, kept)
        _replace(scratch, file)
    except BaseException as error:
        remove_quietly(scratch)
        if isinstance(error, OSError):
            error.filename = file  # A failed write names no file, or else the scratch file.
        raise


def _replace(scratch: str, file: str) -> None:
    for _ in range(_RETRIES):
        try:
            return os.replace(scratch, file)
        except PermissionError:
            time.sleep(_PAUSE_SECONDS)
    return os.replace(scratch, file)


def write_inside(root: str, path: str, data: bytes, *, durable: bool = True) -> bool:
    """Write a file of the repository. Returns False if it held these bytes already."""
    file = contained(root, path)
    remove_scraps(os.path.dirname(file))
    if read_optional(file) == data:
        return False
    write_atomic(file, data, durable=durable)
    return True


def write_cache(file: str, data: bytes) -> None:
    """Keep something that can be worked out again. A read-only or full disk is no error."""
    try:  # noqa: SIM105
        write_atomic(file, data, durable=False)
    except OSError:
        pass
