import os
import sys
from unittest import SkipTest

import pytest

from tests.support.needs import need
from tests.support.postgres import SEARCH_PATH, running_server
from tests.support.repos import Repo

_LONGEST_ID = 200


def pytest_make_parametrize_id(val):
    """Pytest puts a test's id in a variable, and Windows limits their length."""
    is_long = isinstance(val, str | bytes) and len(val) > _LONGEST_ID
    return ascii(val[:_LONGEST_ID]) if is_long else None


@pytest.fixture(autouse=True)
def private_home(tmp_path_factory, monkeypatch):
    """No test sees the user's git settings, agent clients or Repotector switches."""
    home = tmp_path_factory.mktemp("home")
    (home / ".gitconfig").write_text(
        "[user]\nname = Test\nemail = test@example.invalid\n[gc]\nauto = 0\n"
        "[maintenance]\nauto = false\n"
    )
    inherited = (
        "GIT_",
        "GITHUB_",
        "REPOTECTOR_",
        "CLAUDE",
        "CODEX_",
        "GEMINI_",
        "COPILOT_",
        "XDG_",
        "PYTHONUTF8",
    )
    for name in [name for name in os.environ if name.startswith(inherited)]:
        monkeypatch.delenv(name)
    monkeypatch.setenv("HOME", str(home))
    monkeypatch.setenv("USERPROFILE", str(home))
    monkeypatch.setenv("GIT_CONFIG_NOSYSTEM", "1")
    monkeypatch.setenv("GIT_CEILING_DIRECTORIES", str(tmp_path_factory.getbasetemp()))
    monkeypatch.setenv("REPOTECTOR_DEBUG", "1")
    monkeypatch.setenv("PATH", os.path.dirname(sys.executable), prepend=os.pathsep)
    return home


@pytest.fixture(autouse=sys.platform == "win32")
def no_special_files(monkeypatch):
    """Windows has no named pipes on disk, and links are a privilege: making one skips the test."""

    def skip(*_, **__):
        # Pytest links to its own folders. It goes on past this, but not past `pytest.skip`.
        raise SkipTest("needs POSIX")

    for name in ("symlink", "mkfifo"):
        monkeypatch.setattr(os, name, skip, raising=False)


@pytest.fixture
def repo(tmp_path):
    return Repo.create(tmp_path / "shop")


@pytest.fixture(scope="session")
def postgres():
    need("initdb", SEARCH_PATH)
    with running_server(fsync="off") as server:
        yield server
