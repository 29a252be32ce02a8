"""Reads and writes that are atomic and never follow a link out of the repository."""

from __future__ import annotations

import os
import stat

from repotector.base.errors import RepotectorError
from repotector.base.text import show_path

OWN_FOLDER = ".repotector"
_LONGEST_WRITE_SECONDS = 1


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
    folder, name = os.path.split(file)
    return os.path.join(folder, f".{name}.{os.urandom(6).hex()}.tmp")


def remove_scraps(file: str) -> None:
    """Clear away what a killed writer of `file` left beside it. A live one is done in a moment."""
    import glob
    import time

    folder, name = os.path.split(file)
    scraps = glob.glob(glob.escape(os.path.join(folder, f".{name}.")) + "[0-9a-f]" * 12 + ".tmp")
    if scraps:
        time.sleep(_LONGEST_WRITE_SECONDS)
    for scrap in scraps:
        remove_quietly(scrap)


def remove_quietly(file: str) -> None:
    try:  # noqa: SIM105 (hooks cannot afford contextlib)
        os.remove(file)
    except OSError:
        pass


def write_atomic(file: str, data: bytes, *, durable: bool = True) -> None:
    """Replace `file` whole or not at all, keeping its permissions."""
    os.makedirs(os.path.dirname(file), exist_ok=True)
    scratch = scratch_name(file)
    try:
        with open(scratch, "xb") as stream:
            stream.write(data)
            if durable:
                stream.flush()
                os.fsync(stream.fileno())
        if os.path.exists(file):
            os.chmod(scratch, stat.S_IMODE(os.stat(file).st_mode))
        os.replace(scratch, file)
    except OSError as error:
        error.filename = file  # A failed write names no file, and the scratch name helps nobody.
        raise
    finally:
        remove_quietly(scratch)


def write_inside(root: str, path: str, data: bytes, *, durable: bool = True) -> bool:
    """Write a file of the repository. Returns False if it held these bytes already."""
    file = contained(root, path)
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
