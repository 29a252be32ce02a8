"""One story through every door, with the paths and line ends of a Mac or a Windows PC."""

import os

from tests.support.hooks import Agent
from tests.support.mcp import connect
from tests.support.repos import Repo
from tests.support.wiring import EVERY_CLIENT, assert_gated, tree

FILES = {
    "LICENSE": b"MIT\r\n",
    "AGENTS.md": "# Règles\r\n".encode(),
    "shop/prices.py": b"def parse(text):\r\n    return int(text)\r\n",
    "shop/café.py": b"import shop.prices\r\n",
}


def test_from_init_to_uninstall(tmp_path, monkeypatch):
    monkeypatch.setenv("REPOTECTOR_HOOK_SECONDS", "200")
    shop = Repo.create(tmp_path / "Zoë 日本" / "My Shop")
    shop.git("config", "core.autocrlf", "true")
    before = tree(shop.commit(FILES).path)

    shop.run("init", *EVERY_CLIENT)
    shop.run("hooks")
    assert_gated(shop.commit())
    shop.git("rm", "-q", "file_0.py")

    reach = shop.json("blast-radius", os.path.join(os.pardir, "shop", "prices.py"), cwd="shop")
    assert [each["path"] for each in reach["dependents"]] == ["shop/café.py"]

    agent = Agent(shop).start()
    assert agent.write("LICENSE", "mine\n").decision == "ask"
    assert agent.write("shop/prices.py", "def cents(text): ...\r\n").decision == ""

    other = shop.add_worktree("../Other Shop", "other")
    other.write({"shop/cart.py": b"from shop.prices import parse\r\n"})
    assert 'shop/cart.py:1: imports "parse"' in shop.run("merge-check", status=1).stdout
    agent.send("end")

    with connect(shop) as server:
        server.handshake("zoë")
        claimed = server.call("claim", paths=[str(shop.path / "shop" / "café.py")])
        assert claimed.startswith("granted: true (shop/café.py)")

    shop.write(FILES).run("uninstall")
    assert tree(shop.path) == before
