"""In every state of git, a clean change passes and a regression does not."""

import hashlib
import os

import pytest

from tests.faults.git_states import FILES, STATES, check_out_again, clone, sparse
from tests.merge.pairs import UTIL, WITHOUT_PARSE, Pair, merges, numbered
from tests.support.verdicts import INTENT, blocked, verdict

BROKEN = [("broken-imports", "shop/cart.py")]


@pytest.fixture
def shop(repo):
    return repo.commit(FILES).guard()


def crlf(text):
    return text.replace("\n", "\r\n").encode()


@pytest.mark.parametrize("state", STATES)
def test_a_regression_is_found_and_nothing_else_is_blamed(repo, state):
    repo.commit({**FILES, INTENT: {"domain": "shop"}})
    repo = STATES[state](repo) or repo
    packs = sorted(repo.path.glob(".git/objects/pack/*"))
    repo.write({"shop/util.py": WITHOUT_PARSE, "shop/fine.py": "from shop.util import show\n"})
    with_markers = ["far/away.py", "notes.txt"] if state.endswith("_conflict") else []
    assert blocked(repo) == BROKEN + [("syntax", path) for path in with_markers]
    assert sorted(repo.path.glob(".git/objects/pack/*")) == packs


def test_a_policy_that_was_never_fetched_is_one_command_away(shop):
    copy = sparse(clone(shop, "--filter=blob:none", "--sparse"))
    assert "`git sparse-checkout add .repotector`" in copy.run("gates", status=2).stderr
    copy.git("sparse-checkout", "add", ".repotector")
    assert blocked(copy.write({"shop/util.py": WITHOUT_PARSE})) == BROKEN


@pytest.mark.parametrize("lacking", ["blob:none", "tree:0"])
def test_a_decision_on_a_moved_file_does_not_stop_a_partial_clone(shop, lacking):
    shop.run("decisions", "add", "Number lines", "--because", "order", "--paths", "notes.txt")
    shop.commit().commit({"notes.txt": None, "moved.txt": numbered(at_1="edited")})
    assert "Number lines" in clone(shop, f"--filter={lacking}").run("decisions", "list").stdout


def test_an_edit_to_a_file_assumed_unchanged_is_judged(shop):
    shop.git("update-index", "--assume-unchanged", "shop/util.py", "shop/cart.py")
    assert blocked(shop) == []
    assert blocked(shop.write({"shop/util.py": WITHOUT_PARSE})) == BROKEN


def test_an_edit_under_skip_worktree_is_named_as_unread(shop):
    shop.git("update-index", "--skip-worktree", "shop/util.py", "shop/cart.py")
    (reason,) = shop.write({"shop/util.py": WITHOUT_PARSE}).json("graph")["incomplete"]
    assert reason.endswith(": shop/util.py")


def test_an_lfs_file_that_was_only_touched_is_unchanged(shop):
    digest = hashlib.sha256(UTIL.encode()).hexdigest()
    pointer = f"version https://git-lfs.github.com/spec/v1\noid sha256:{digest}\nsize {len(UTIL)}\n"
    shop.commit({".gitattributes": "big.py filter=lfs\n", "big.py": pointer})
    shop.git("config", "filter.lfs.clean", "false")
    assert verdict(shop.write({"big.py": UTIL}))["verdict"] == "pass"
    assert verdict(shop.write({"big.py": UTIL.upper()}))["verdict"] == "unknown"


def test_a_stale_index_lock_neither_stops_the_gates_nor_is_removed(shop):
    shop.write({"shop/util.py": WITHOUT_PARSE}).git("add", "-A")
    shop.write({".git/index.lock": ""})
    assert blocked(shop) == blocked(shop, "--staged") == BROKEN
    assert (shop.path / ".git/index.lock").exists()


def test_a_replace_ref_hides_no_regression(shop):
    shop.commit({"shop/util.py": WITHOUT_PARSE})
    shop.git("replace", "HEAD:shop/util.py", "HEAD~:shop/util.py")
    assert blocked(shop.write({"shop/util.py": None}), "--base", "HEAD~") == BROKEN


def test_a_file_committed_with_crlf_keeps_it_under_autocrlf(repo):
    repo.commit({"notes.txt": crlf(numbered())}).git("config", "core.autocrlf", "true")
    pair = Pair.of(repo)
    pair.alpha.write({"notes.txt": crlf(numbered(at_2="alpha"))})
    pair.beta.commit({"notes.txt": crlf(numbered(at_20="beta"))})
    assert merges(pair.alpha, status=0)["beta"]["conflicts"] == []


@pytest.mark.parametrize(
    ("attribute", "content"),
    [("ident", b"# $Id$\n"), ("working-tree-encoding=UTF-16LE", UTIL.encode("utf-16-le"))],
    ids=["ident", "utf-16"],
)
def test_touching_a_file_that_git_converts_is_no_change(repo, attribute, content):
    check_out_again(repo.commit({".gitattributes": f"a.py {attribute}\n", "a.py": content}))
    os.utime(repo.path / "a.py", (1, 1))
    assert merges(repo, status=0)["main"]["sides"][0]["uncommitted"] == 0


def test_an_edit_behind_a_filter_does_not_pass_for_a_clean_merge(repo):
    repo.commit({**FILES, ".gitattributes": "notes.txt filter=lfs\n"})
    repo.git("config", "filter.lfs.clean", "cat")
    pair = Pair.of(repo)
    pair.beta.commit({"notes.txt": numbered(at_3="beta")})
    pair.alpha.write({"notes.txt": numbered(at_3="alpha")})
    assert "notes.txt" in merges(pair.alpha, status=2)["beta"]["couldNotTell"][0]["reason"]
    pair.alpha.git("add", "notes.txt")
    os.utime(pair.alpha.path / "notes.txt", (1, 1))
    pair.alpha.git("status")
    assert merges(pair.alpha, status=1)["beta"]["conflicts"]


def test_a_worktree_in_mid_bisect_is_not_taken_for_its_work(repo):
    pair = Pair.of(repo.commit(FILES))
    pair.alpha.write({"notes.txt": numbered(at_3="alpha")})
    STATES["bisect"](pair.beta)
    assert "`git bisect reset`" in pair.alpha.run("merge-check", status=2).stdout


def test_a_cherry_pick_is_noticed_where_refs_are_not_files(repo):
    copy = clone(repo.commit(FILES), "--ref-format=reftable")
    STATES["cherry_pick_conflict"](copy)
    assert "middle of a cherry-pick" in copy.run("merge-check", status=2).stdout


def test_another_worktrees_records_are_placed_where_refs_are_not_files(repo):
    copy = clone(repo.commit(FILES).guard(), "--ref-format=reftable")
    old = copy.commit({".repotector/decisions/old.md": "# Count in cents\n"})
    other = old.add_worktree("../other", "feature")
    other.run("decisions", "add", "Round half up", "--because", "the law says so")
    listing = copy.commit({".repotector/decisions/old.md": None}).run("decisions").stdout
    assert "on branch feature" in listing and "cents" not in listing


def test_a_moved_clone_says_how_to_repair_its_worktrees(repo):
    main, alpha, _ = Pair.of(repo.commit(FILES))
    alpha.path = alpha.path.resolve()
    main.write({"notes.txt": numbered(at_3="main")})
    alpha.write({"notes.txt": numbered(at_3="alpha")})
    main.path = main.path.rename(main.path.with_name("moved"))
    assert "git worktree repair" in alpha.run("gates", status=2).stderr
    assert "git worktree repair" in merges(main, status=2)["alpha"]["couldNotTell"][0]["remedy"]
    main.git("worktree", "repair")
    assert merges(main, status=1)["alpha"]["conflicts"]


def test_our_block_in_the_exclude_file_is_found_after_an_editor_saved_it_with_crlf(repo):
    repo.commit(FILES).write({".git/info/exclude": "mine\n"}).run("init", "--local")
    repo.write({".git/info/exclude": crlf(repo.read(".git/info/exclude"))}).run("uninstall")
    assert (repo.path / ".git/info/exclude").read_bytes() == b"mine\r\n"
