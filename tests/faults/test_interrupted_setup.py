"""Setting up and taking down, stopped at any write: the next run finishes the job."""

import pytest

from tests.faults.harness import succeed, trials
from tests.support.needs import posix_only
from tests.support.wiring import script, tree

pytestmark = posix_only

INIT = ("init", "--client", "claude,codex")


@pytest.fixture
def shop(repo):
    repo.commit({"app.py": "", "AGENTS.md": b"# Rules\r\n", ".mcp.json": "{ }", "CLAUDE.md": ""})
    script(repo.path / ".git/hooks/pre-commit", "#!/usr/bin/env python3\nexit(1)\n")
    script(repo.path / ".git/hooks/helper.py", "")
    return repo


def users_bytes(repo):
    git = repo.path / ".git"
    samples = {name for name in tree(git / "hooks") if name.endswith(".sample")}
    hooks = {name: held for name, held in tree(git / "hooks").items() if name not in samples}
    return tree(repo.path), hooks, repo.read(".git/info/exclude"), sorted(git.glob("hooks.*/*"))


@pytest.mark.parametrize("options", [(), ("--local",)])
def test_init_again_finishes_and_uninstall_gives_the_bytes_back(shop, options):
    before = users_bytes(shop)
    for _ in trials(shop, INIT + options, samples=2):
        succeed(shop, *INIT, *options)
        assert "nothing to change" in succeed(shop, "init")
        assert not [name for name in tree(shop.path) if ".tmp" in name]
        assert not (options and shop.git("status", "--porcelain"))
        succeed(shop, "uninstall")
        assert users_bytes(shop) == before


def test_uninstall_undoes_half_an_init(shop):
    before = users_bytes(shop)
    for _ in trials(shop, INIT, samples=3):
        succeed(shop, "uninstall")
        assert users_bytes(shop) == before


def test_hooks_again_keeps_the_users_hook_running(shop):
    before = users_bytes(shop)
    succeed(shop, *INIT)
    for outcome in trials(shop, ["hooks"], samples=3):
        if outcome.status < 0:
            succeed(shop, "hooks")
        shop.git("commit", "--allow-empty", "-m", "their hook refuses it", status=1)
        succeed(shop, "hooks")
        assert (shop.path / ".git/hooks.before-repotector/helper.py").exists()
        succeed(shop, "uninstall")
        assert users_bytes(shop) == before


@pytest.mark.parametrize("options", [(), ("--local",)])
def test_uninstall_again_finishes(shop, options):
    before = users_bytes(shop)
    succeed(shop, *INIT, *options)
    succeed(shop, "hooks")
    for _ in trials(shop, ["uninstall"], samples=2):
        succeed(shop, "uninstall")
        assert users_bytes(shop) == before
