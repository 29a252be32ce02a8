"""What release 0.1.0 stored still opens whole.

The folder `0.1.0` holds the files as that release wrote them, so never regenerate them. The
register is an SQL dump, in which `WORKTREE` stands for the checkout's path.
"""

import json
import shutil
import sqlite3
import time
from contextlib import closing
from pathlib import Path

import pytest

STORED = Path(__file__).parent / "0.1.0"
SHOP = {
    "README.md": "# shop\n",
    "shop/__init__.py": "",
    "shop/cart.py": """
        def total(prices):
            \"""Add up the prices in a cart.\"""
            print(prices)
            return sum(prices)
        """,
    "shop/checkout.py": "from shop.cart import total\nfrom shop.cart import gone\n",
    "shop/rates.py": "".join(f"x{number} = {number}\n" for number in range(1, 1201)),
}


@pytest.fixture
def shop(repo):
    shutil.copytree(STORED, repo.path / ".repotector", ignore=shutil.ignore_patterns("*.sql"))
    return repo.commit(SHOP)


def restore_register(repo):
    """The open visits' leases start now."""
    worktree = json.dumps(str(repo.path)).replace("'", "''")
    dump = (STORED / "register.sql").read_text(encoding="utf-8").replace('"WORKTREE"', worktree)
    file = repo.path / ".git/repotector/register.db"
    file.parent.mkdir()
    with closing(sqlite3.connect(file)) as database, database:
        database.executescript(dump)
        database.execute(
            "UPDATE visits SET seen = ? WHERE state = 'open'", [int(time.time() * 1000)]
        )


def test_the_intent_still_waives_its_finding_and_no_other(shop):
    shop.write({"shop/cli.py": 'print("hi")\n', "shop/other.py": 'print("hi")\n'})
    regressions = shop.json("gates", status=1)["regressions"]
    assert [(each["gate"], each["path"]) for each in regressions] == [("canon", "shop/other.py")]


def test_the_baseline_names_its_debt_as_a_new_one_does(shop):
    stored = json.loads(shop.read(".repotector/baseline.json"))["findings"]
    assert len(shop.json("gates")["debt"]) == len(stored) == 3
    shop.run("baseline")
    assert json.loads(shop.read(".repotector/baseline.json"))["findings"] == stored


def test_the_records_keep_their_status_and_their_closed_options(shop):
    listed = shop.run("decisions", "list").stdout
    assert "[decision, confirmed] Use httpx. Why: One place sets timeouts: yes." in listed
    assert "[gotcha, unconfirmed] Prices are cents. Why: no." in listed
    shop.run("decisions", "lint")
    shop.write({"shop/hook.py": "import requests\n"})
    assert shop.json("gates", status=1)["regressions"][0]["gate"] == "closed-options"


def test_a_shared_note_briefs_a_clone_without_the_register(shop):
    assert '(1 file touched: shop/cart.py): "Coupons work.' in shop.run("handshake").stdout


def test_the_register_keeps_its_chain_evidence_and_open_claims(shop):
    restore_register(shop)
    chain = shop.json("register", "--verify")
    assert (chain["events"], chain["head"][:12]) == (21, "efc34db3d508")
    assert 'declared done: "tests pass"' in shop.run("journal").stdout
    visit = shop.json("handshake", "--who", "third")["visit"]
    refusal = shop.run("claim", "shop", "--visit", visit, status=1).stdout
    assert "shop/checkout.py is held by second" in refusal
    assert '"Refunds"' in refusal
