"""What earlier releases stored still opens whole.

Each folder holds the files as that release wrote them, so never regenerate them. A register is an
SQL dump, in which `WORKTREE` stands for the checkout's path.
"""

import json
import shutil
import sqlite3
import time
from contextlib import closing
from pathlib import Path

import pytest

from repotector.register.team import URL_VARIABLE
from tests.faults.harness import run_with_fault

STORED = Path(__file__).parent
# How many events each dump holds, and how the last one's hash begins.
CHAINS = {
    "0.1.0/register.sql": (21, "efc34db3d508"),
    "0.2.0/register.sql": (13, "b1bfd1031181"),
    "0.2.0/team.sql": (9, "36f287d9d016"),
}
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


def with_files_of(release, repo):
    ignore = shutil.ignore_patterns("*.sql")
    shutil.copytree(STORED / release, repo.path / ".repotector", ignore=ignore)
    return repo.commit(SHOP)


@pytest.fixture(params=["0.1.0", "0.2.0"])
def shop(repo, request):
    return with_files_of(request.param, repo)


def dump_for(repo, name):
    """The open visits' leases start now."""
    worktree = json.dumps(str(repo.path)).replace("'", "''")
    dump = (STORED / name).read_text(encoding="utf-8").replace('"WORKTREE"', worktree)
    table = "repotector.visits" if name.endswith("team.sql") else "visits"
    return f"{dump}UPDATE {table} SET seen = {int(time.time() * 1000)} WHERE state = 'open';"


def restore_file(repo, name):
    file = repo.path / ".git/repotector/register.db"
    file.parent.mkdir()
    with closing(sqlite3.connect(file)) as database:
        database.executescript(dump_for(repo, name))
    return file


@pytest.fixture(params=CHAINS)
def register_dump(repo, request, monkeypatch):
    """The name of the dump that the repository's register was restored from."""
    name = request.param
    with_files_of(name.partition("/")[0], repo)
    if name.endswith("team.sql"):
        server = request.getfixturevalue("postgres")
        database = server.new_database()
        server.execute(dump_for(repo, name), database)
        monkeypatch.setenv(URL_VARIABLE, server.url(database))
    else:
        restore_file(repo, name)
    return name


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


def test_a_contract_still_runs(repo):
    assert "passed  The cart is there" in with_files_of("0.2.0", repo).run("verify").stdout


def test_the_register_keeps_its_chain_evidence_and_claims_and_gains_a_queue(repo, register_dump):
    chain = repo.json("register", "--verify")
    assert (chain["events"], chain["head"][:12]) == CHAINS[register_dump]
    assert 'declared done: "tests pass"' in repo.run("journal").stdout
    visit = repo.json("handshake", "--who", "third")["visit"]
    refusal = repo.run("claim", "shop", "--visit", visit, status=1).stdout
    assert "shop/checkout.py is held by second" in refusal
    assert '"Refunds"' in refusal

    repo.git("switch", "-qc", "tax")
    repo.commit({"shop/tax.py": "RATE = 1\n"}).git("switch", "-q", "main")
    assert repo.json("submit", "tax")["place"] == 1
    assert repo.json("land")["landed"] == ["tax"]
    repo.run("register", "--verify")


def test_a_register_that_cannot_be_written_is_read_without_an_upgrade(repo, monkeypatch):
    file = restore_file(with_files_of("0.2.0", repo), "0.2.0/register.sql")
    before, connect = file.read_bytes(), sqlite3.connect

    def read_only(name, **options):
        return connect(f"{Path(name).as_uri()}?mode=ro", uri=True, **options)

    monkeypatch.setattr("_sqlite3.connect", read_only)
    assert "Coupons work." in run_with_fault(repo, ["journal"]).output
    assert "No branch waits to land" in run_with_fault(repo, ["queue"]).output
    assert file.read_bytes() == before
