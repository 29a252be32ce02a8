"""What only some machines have: programs, system calls and kinds of file name."""

import os
import re
import shutil
import signal
import sys

import pytest

posix_only = pytest.mark.skipif(os.name != "posix", reason="needs POSIX")
"""For signals, file modes, terminals and stand-ins written in shell."""

linux_only = pytest.mark.skipif(sys.platform != "linux", reason="needs Linux")
"""For /proc, namespaces, and names that differ only in letter case or are not UTF-8."""

KILL = getattr(signal, "SIGKILL", signal.SIGTERM)
"""On Windows, no process can catch SIGTERM."""

_IMPOSSIBLE_NAME = {
    "darwin": r"[\udc80-\udcff]",
    "win32": r'[\udc80-\udcff\x00-\x1f<>:"|?*\\]|[ .](/|$)',
}.get(sys.platform)


def need(program, search_path=None):
    """The program's path. Without it a test is skipped, except in CI on Linux, where it fails."""
    found = shutil.which(program, path=search_path)
    if found is None:
        is_provided = os.environ.get("CI") and sys.platform == "linux"
        (pytest.fail if is_provided else pytest.skip)(f"{program} is not installed")
    return found


def need_posix():
    """As `posix_only`, for a helper or for one case of a table."""
    if os.name != "posix":
        pytest.skip("needs POSIX")


def need_file_name(path):
    """Skips the test if no file can have this relative path here."""
    if _IMPOSSIBLE_NAME and re.search(_IMPOSSIBLE_NAME, re.sub(r"(?<![^/])\.\.?/", "", path)):
        pytest.skip("needs a file name that this system refuses")


def bound_by_permissions():
    """Words to put before a command. Root ignores permissions, until it gives that up."""
    need_posix()
    return [need("setpriv"), "--bounding-set=-dac_override"] if os.geteuid() == 0 else []
