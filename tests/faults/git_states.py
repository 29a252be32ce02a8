"""Ways to put a small guarded project into each state that git can be in."""

import os

import pytest

from tests.merge.pairs import SHOP, numbered
from tests.support.repos import Repo

FILES = {**SHOP, "shop/cart.py": "from shop.util import parse\n", "far/away.py": "import shop\n"}
STATES = {}


def state(enter):
    """`enter(repo)` returns the checkout to work in, or None for the same one."""
    STATES[enter.__name__] = enter
    return enter


def diverge(repo):
    """`main` and `side` change the same lines of a text file and of a module."""
    repo.git("switch", "-qc", "side")
    repo.commit({"notes.txt": numbered(at_3="side"), "far/away.py": "import shop\nX = 1\n"})
    repo.git("switch", "-q", "main")
    repo.commit({"notes.txt": numbered(at_3="main"), "far/away.py": "import shop\nX = 2\n"})


def clone(repo, *options):
    repo.commit({"README.md": "# Later\n"}).git("config", "uploadpack.allowFilter", "true")
    copy = Repo(repo.path.with_name("clone"))
    made = repo._execute(["git", "clone", "-q", *options, repo.path.as_uri(), copy.path], None)
    if "unknown option" in made.stderr:
        pytest.skip("this git is too old for that")
    return copy


def sparse(repo, *options):
    repo.git("sparse-checkout", "set", "--cone", *options, "shop")
    return repo


def check_out_again(repo):
    repo.git("rm", "-rq", "--cached", ".")
    repo.git("reset", "-q", "--hard")


def add_submodule(repo, source, path):
    repo.git("-c", "protocol.file.allow=always", "submodule", "add", "-q", str(source.path), path)
    repo.commit()


def with_library(repo):
    library = Repo.create(repo.path.with_name("library")).commit({"lib.py": "import gone\n"})
    add_submodule(repo, library, "vendored")


@state
def rebase_paused(repo):
    repo.commit({"README.md": "# Later\n"})
    repo.git("-c", "sequence.editor=echo break >", "rebase", "-qi", "HEAD~")


@state
def rebase_conflict(repo):
    diverge(repo)
    repo.git("rebase", "main", "side", status=1)


@state
def merge_conflict(repo):
    diverge(repo)
    repo.git("merge", "side", status=1)


@state
def cherry_pick_conflict(repo):
    diverge(repo)
    repo.git("cherry-pick", "side", status=1)


@state
def revert_conflict(repo):
    diverge(repo)
    repo.git("revert", "side", status=1)


@state
def bisect(repo):
    for number in range(3):
        repo.commit({"README.md": f"# {number}\n"})
    repo.git("bisect", "start", "HEAD", "HEAD~3")


@state
def detached(repo):
    repo.git("switch", "-q", "--detach")


@state
def sparse_cone(repo):
    sparse(repo)


@state
def sparse_index(repo):
    sparse(repo, "--sparse-index")


@state
def blobless(repo):
    return clone(repo, "--filter=blob:none")


@state
def treeless(repo):
    return clone(repo.guard(), "--filter=tree:0")


@state
def blobless_and_sparse(repo):
    return sparse(clone(repo, "--filter=blob:none", "--sparse"), ".repotector")


@state
def shallow(repo):
    return clone(repo, "--depth=1")


@state
def reftable(repo):
    return clone(repo, "--ref-format=reftable")


@state
def worktree_of_bare(repo):
    return clone(repo, "--bare").add_worktree("../linked", "work")


@state
def submodule_uninitialised(repo):
    with_library(repo)
    repo.git("submodule", "deinit", "-q", "vendored")


@state
def submodule_moved(repo):
    with_library(repo)
    repo.git("mv", "vendored", "elsewhere")
    Repo(repo.path / "elsewhere").commit({"more.py": ""})


@state
def inside_submodule(repo):
    outer = Repo.create(repo.path.with_name("outer")).commit()
    add_submodule(outer, repo, "inner")
    return Repo(outer.path / "inner")


@state
def autocrlf_true(repo):
    repo.git("config", "core.autocrlf", "true")
    check_out_again(repo)


@state
def autocrlf_input(repo):
    repo.git("config", "core.autocrlf", "input")
    repo.write({"notes.txt": numbered().replace("\n", "\r\n").encode()})


@state
def eol_attribute(repo):
    check_out_again(repo.commit({".gitattributes": "* text eol=crlf\n"}))


@state
def like_macos(repo):
    repo.commit({"shop/cafe\u0301.py": "import shop\n"})
    repo.git("config", "core.ignorecase", "true")
    repo.git("config", "core.precomposeunicode", "true")


@state
def intent_to_add(repo):
    repo.write({"shop/new.py": "import shop\n"}).git("add", "-N", "shop/new.py")


@state
def split_index(repo):
    repo.git("update-index", "--split-index", "--untracked-cache", "--index-version=4")


@state
def lying_fsmonitor(repo):
    repo.git("config", "core.fsmonitor", "printf 'token\\0' #")
    repo.git("status")
    repo.git("status")
    os.utime(repo.path / ".git/index")
