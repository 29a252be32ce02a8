"""Every other command that writes, stopped at any write: all that was there is still there."""

import pytest

from tests.faults.harness import run_with_fault, succeed, trials
from tests.support.needs import posix_only
from tests.support.repos import code_lines
from tests.support.wiring import clone, tree

pytestmark = posix_only

# Each command, and what it leaves: the status and some words of a command that then asks.
WRITERS = {
    "refresh": ("city-map", 0, "shop"),
    "gates": ("gates", 1, "[line-budget]"),
    "baseline": ("gates", 1, "1 known finding"),
    "accept big.py --why later": ("gates", 1, "(1 regression"),
    "accept LICENSE --why year": ("gates", 1, "(1 regression"),
    "lock": ("lock --status", 0, "locked: true"),
    "handshake --who second": ("register", 0, "second"),
    "claim app.py": ("register", 0, "app.py"),
    "submit ready": ("queue", 0, "1 branch"),
    "tell first mind-the-tax": ("gates", 1, "mind-the-tax"),
    "release": ("register", 0, "release"),
    "mission coupons --acceptance works --claim app.py": ("register", 0, "coupons"),
    "depart --summary refunds-are-next": ("journal", 0, "refunds-are-next"),
    "journal --prune 0": ("journal", 0, "first"),
    "register --export history.jsonl": ("register --import history.jsonl", 0, ""),
    "register --import ../others.jsonl": ("register", 0, "stranger"),
    "decisions add use-tabs --because habit": ("decisions list", 0, "use-tabs"),
    "decisions promote use-redis": ("decisions list --status confirmed", 0, "use-redis"),
    "decisions reject use-redis": ("decisions list --status rejected", 0, "use-redis"),
    "decisions retire use-httpx": ("decisions list --status retired", 0, "use-httpx"),
    "verify new checkout": ("verify --dry-run", 0, "checkout"),
    "ui --export room.html": ("city-map", 0, "shop"),
}
PASSPHRASES = "sesame\nsesame\n"


@pytest.fixture
def shop(repo):
    """Set up, with a finished visit, an open one, two records and two regressions."""
    intent = {"domain": "shop", "journal": {"share": True}, "protect": {"paths": ["LICENSE"]}}
    repo.commit({"app.py": "", "LICENSE": "2026\n", ".repotector/intent.json": intent})
    succeed(repo, "init")
    for line in (
        "decisions add use-httpx --because async --confirm",
        "decisions add use-redis --because fast",
        "handshake --who first",
        "depart --summary the-cart-has-moved",
        "handshake --who first",
        "claim docs",
    ):
        succeed(repo, *line.split())
    return repo.commit().write({"big.py": code_lines(400), "LICENSE": "2027\n"})


def export_of_another_clone(repo):
    other = clone(repo)
    succeed(other, "handshake", "--who", "stranger")
    succeed(other, "register", "--export", "../others.jsonl")


@pytest.mark.parametrize("line", WRITERS)
def test_the_next_run_finishes_the_job(shop, line):
    if "--import" in line:
        export_of_another_clone(shop)
    if line.startswith("submit"):
        shop.git("branch", "ready", shop.git("commit-tree", "-p", "HEAD", "-m", "Ready", "HEAD:"))
    question, status, words = WRITERS[line]
    for _ in trials(shop, line.split(), samples=1, stdin=PASSPHRASES):
        again = run_with_fault(shop, line.split(), stdin=PASSPHRASES)
        answer = run_with_fault(shop, question.split())
        assert (answer.status, words in answer.output) == (status, True), (
            again.output + answer.output
        )
        assert ".tmp" not in shop.git("status", "--porcelain", "-uall")
        # Only a departure cannot be made again. The next one clears up after it.
        assert line.startswith("depart") or not [n for n in tree(shop.path) if ".tmp" in n]
        assert shop.read("big.py") == code_lines(400)
        assert "the-cart-has-moved" in succeed(shop, "journal")
        assert "async" in succeed(shop, "decisions", "show", "use-httpx")
        succeed(shop, "register", "--verify")
