"""Where a team's register is, and how this repository and this clone are known there."""

from __future__ import annotations

import json
import os
import zlib

from repotector.base.commented_json import plain_json
from repotector.base.errors import RepotectorError
from repotector.base.files import OWN_FOLDER, read_optional, write_cache
from repotector.git.location import Location
from repotector.git.policy_files import read_policy_file
from repotector.git.settings import user_setting
from repotector.register.liveness import this_machine

URL_VARIABLE, URL_SETTING = "REPOTECTOR_REGISTER_URL", "repotector.registerUrl"
NO_TEAM = "local"

_LONGEST_ID = 200


def team_url(location: Location) -> str:
    """The URL of the team's register, or an empty string if there is none.

    It may hold a password, so never show it.
    """
    url = os.environ.get(URL_VARIABLE, "").strip()
    # Some clients pass on the very text `$NAME` for a variable that is not set.
    if not url or (url.startswith("$") and URL_VARIABLE in url):
        url = user_setting(location, URL_SETTING).strip()
    return "" if url == NO_TEAM else url


def repository_id(location: Location) -> str:
    """The intent's `id`, or an empty string. A mistake in another key does not hide it."""
    try:
        source = read_policy_file(location, f"{OWN_FOLDER}/intent.json")
        written = json.loads(plain_json(source or b""))["id"]
    except (ValueError, KeyError, TypeError, OSError, RecursionError, RepotectorError):
        return ""
    is_fit = isinstance(written, str) and written.isprintable() and len(written) <= _LONGEST_ID
    return written if is_fit else ""


def clone_id(location: Location) -> str:
    """A name for this clone that no copy of it shares: the creation time of an empty file.

    A random name would be copied into images and caches, and runners repeat hosts and paths.
    """
    file = os.path.join(_folder(location), "clone")
    try:
        if not os.path.exists(file):
            os.makedirs(_folder(location), exist_ok=True)
            open(file, "ab").close()
        created = os.stat(file).st_ctime_ns
    except OSError:
        created = zlib.crc32(os.fsencode(this_machine()))
    return f"{created:x}-{zlib.crc32(_first_place(location, created)):08x}"


def _first_place(location: Location, created: int) -> bytes:
    """Where the clone was when it got its id, so that a move does not make it another."""
    file = os.path.join(_folder(location), "place")
    stamp = b"%x " % created
    here = os.fsencode(location.common_dir)
    try:
        noted = read_optional(file) or b""
    except OSError:
        return here
    first = noted.removeprefix(stamp)
    if noted.startswith(stamp) and (first == here or not os.path.exists(first)):
        return first
    write_cache(file, stamp + here)
    return here


def copy_file(location: Location) -> str:
    return os.path.join(_folder(location), "copy.db")


def _folder(location: Location) -> str:
    return os.path.join(location.state_dir, "team")
