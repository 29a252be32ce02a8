"""A passphrase before the MCP tools. It tells an agent to ask; it does not keep one out."""

from __future__ import annotations

import hashlib
import hmac
import json
import os
import shutil
import unicodedata
from collections.abc import Callable
from typing import Any, NamedTuple

from repotector.base.errors import RepotectorError
from repotector.base.files import read_optional, write_atomic
from repotector.base.text import encode_path, show_path
from repotector.workspace.workspace import Workspace

FORMAT_VERSION = 1
SHORTEST, LONGEST = 4, 1024
ALWAYS_OPEN = ("handshake", "unlock", "depart")

_SCRYPT = {"n": 2**15, "r": 8, "p": 3, "maxmem": 2**26, "dklen": 32}


class LockState(NamedTuple):
    locked: bool
    detail: str
    exit_status: int = 0

    def text(self) -> str:
        return f"locked: {str(self.locked).lower()} ({self.detail})"

    def data(self) -> dict[str, Any]:
        return {"locked": self.locked, "detail": self.detail}


_UNLOCKED = LockState(False, "no passphrase is set")
_LOCKED = LockState(True, "each visit needs the passphrase for the MCP tools")
_WRONG = LockState(True, "wrong passphrase", 1)


class _Lock(NamedTuple):
    salt: bytes
    digest: bytes

    def opens_with(self, passphrase: str) -> bool:
        return hmac.compare_digest(_hash(passphrase, self.salt), self.digest)


def lock_status(workspace: Workspace) -> LockState:
    return _LOCKED if _read(workspace) else _UNLOCKED


def change_lock(workspace: Workspace, ask: Callable[[bool], str], *, off: bool) -> LockState:
    """Set, change or remove the lock.

    `ask(is_new)` gives a passphrase: first the one in force, if any, and then the new one.
    """
    lock, folder = _read(workspace), _folder(workspace)
    if lock and not lock.opens_with(ask(False)):
        return _WRONG
    if off:
        if lock:
            shutil.rmtree(folder)
        return _UNLOCKED
    passphrase = ask(True)
    if not SHORTEST <= len(passphrase) <= LONGEST:
        raise RepotectorError(
            f"the new passphrase must have {SHORTEST} to {LONGEST:,} characters",
            "on stdin, give it on a line of its own, after the old one if there is one",
        )
    salt = os.urandom(16)
    written = {"version": FORMAT_VERSION, "algo": "scrypt", "salt": salt.hex()}
    written["hash"] = _hash(passphrase, salt).hex()
    write_atomic(_file(workspace), json.dumps(written).encode() + b"\n")
    os.chmod(folder, 0o700)
    return _LOCKED


def unlock(workspace: Workspace, visit: str, passphrase: str) -> LockState:
    lock = _read(workspace)
    if lock is None:
        return _UNLOCKED
    if not lock.opens_with(passphrase):
        return _WRONG
    write_atomic(_unlock_marker(workspace, lock, visit), b"")
    return LockState(False, "for the rest of this visit")


def require_unlocked(workspace: Workspace, tool_name: str, visit_id: str) -> None:
    lock = None if tool_name in ALWAYS_OPEN else _read(workspace)
    if lock and not os.path.exists(_unlock_marker(workspace, lock, visit_id)):
        raise RepotectorError(
            f"LOCKED: {tool_name} needs this repository's passphrase",
            "ask the person you work for, then call unlock(passphrase)",
        )


def _read(workspace: Workspace) -> _Lock | None:
    """The stored lock, or None if there is no file.

    An unreadable file raises, and so stays locked.
    """
    try:
        if not os.path.lexists(_file(workspace)):
            return None
        written = json.loads(read_optional(_file(workspace)) or b"")
        lock = _Lock(bytes.fromhex(written["salt"]), bytes.fromhex(written["hash"]))
        if written["version"] == FORMAT_VERSION and len(lock.digest) == _SCRYPT["dklen"]:
            return lock
    except (ValueError, KeyError, TypeError, OSError, RecursionError):
        pass
    raise RepotectorError(
        "LOCKED: the lock cannot be read, so it stays locked",
        f"a person can delete {show_path(_file(workspace))} and run `repotector lock` again",
    )


def _hash(passphrase: str, salt: bytes) -> bytes:
    # Keyboards differ in how they spell an accent.
    spelling = encode_path(unicodedata.normalize("NFC", passphrase))
    return hashlib.scrypt(spelling, salt=salt, **_SCRYPT)


def _folder(workspace: Workspace) -> str:
    return os.path.join(workspace.repo.location.state_dir, "lock")


def _file(workspace: Workspace) -> str:
    return os.path.join(_folder(workspace), "lock.json")


def _unlock_marker(workspace: Workspace, lock: _Lock, visit: str) -> str:
    """The file that says that this visit is unlocked.

    Its name depends on the lock too, so that a new passphrase locks every visit again.
    """
    name = hashlib.sha256(lock.digest + encode_path(visit)).hexdigest()[:32]
    return os.path.join(_folder(workspace), "passes", name)
