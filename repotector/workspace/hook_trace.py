"""The hooks' switches, and what they leave for `doctor`: when they fired, and when they gave up."""

import os
import sys
import time

from repotector.base.files import OWN_FOLDER, read_optional, write_cache
from repotector.base.text import decode, one_line
from repotector.git.location import Location, locate

SWITCH, OFF = "REPOTECTOR_HOOKS", ("off", "0", "false", "no")
DEADLINE = "REPOTECTOR_HOOK_SECONDS"
LATE = "it ran out of time"

_MOST_FAILURES = 100


def hooks_file(location: Location, *names: str) -> str:
    return os.path.join(location.state_dir, "hooks", *names)


def stamp_file(location: Location, client: str, *, is_check: bool) -> str:
    """The file whose time is that of the client's last checked action, or its last other call."""
    return hooks_file(location, f"{client}.{'fired' if is_check else 'called'}")


def fired(location: Location, client: str, *, is_check: bool) -> None:
    stamp = stamp_file(location, client, is_check=is_check)
    try:
        os.utime(stamp)
    except OSError:
        write_cache(stamp, b"")


def failures(location: Location) -> list[str]:
    """The logged failures of hooks, oldest first.

    Each gives a time in UTC, a client and a reason.
    """
    try:
        return decode(read_optional(hooks_file(location, "failures.log")) or b"").splitlines()
    except OSError:
        return []


def fault(error: Exception) -> str:
    """The reason to show when Repotector itself has crashed.

    It names only the exception's type, since the message could quote a secret from the payload.
    """
    if os.environ.get("REPOTECTOR_DEBUG"):
        sys.excepthook(type(error), error, error.__traceback__)
    return f"a fault in Repotector: {type(error).__name__}"


def failed_open(folder: str, client: str, reason: str) -> None:
    """Log that a hook let an action through unchecked.

    The log is a file, since the register may be what failed.
    """
    location = locate(folder)
    if location and any(map(os.path.isdir, (location.state_dir, f"{location.root}/{OWN_FOLDER}"))):
        moment = time.strftime("%Y-%m-%dT%H:%M:%SZ", time.gmtime())
        lines = [*failures(location), f"{moment} {client} failed open: {one_line(reason, 300)}"]
        text = "".join(f"{line}\n" for line in lines[-_MOST_FAILURES:])
        write_cache(hooks_file(location, "failures.log"), text.encode())
