import os

import pytest

from repotector.register.team import URL_VARIABLE
from tests.support.repos import Repo


@pytest.fixture
def repository_id():
    """All tests share one database, as many repositories would."""
    return os.urandom(8).hex()


@pytest.fixture
def team(postgres, monkeypatch):
    monkeypatch.setenv(URL_VARIABLE, postgres.url())
    return postgres


@pytest.fixture(params=["sqlite", "postgres"])
def either_store(request):
    if request.param == "postgres":
        request.getfixturevalue("team")


@pytest.fixture
def shop(repo, repository_id):
    intent = {"domain": "shop", "id": repository_id, "protect": {"paths": ["LICENSE"]}}
    return repo.commit(
        {
            ".repotector/intent.json": intent,
            "src/cart.py": "import src.prices\n",
            "src/prices.py": "".join(f"price_{number} = {number}\n" for number in range(12)),
            "docs/guide.md": "# Guide\n",
            "Makefile": "all:\n",
        }
    )


@pytest.fixture
def clones(shop, team, tmp_path):
    """Two clones of the shop, on branches of their own."""
    for name in ("ada", "bo"):
        shop.git("clone", "-q", ".", f"../{name}")
        Repo(tmp_path / name).git("switch", "-qc", name)
    return Repo(tmp_path / "ada"), Repo(tmp_path / "bo")
