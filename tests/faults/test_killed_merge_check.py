"""A trial merge copies uncommitted files to a private folder. A kill does not leave them there."""

import shlex
import shutil

import pytest

from tests.merge.pairs import SHOP, Pair, git_shim, numbered
from tests.support.needs import posix_only

pytestmark = posix_only


@pytest.fixture
def alpha(repo):
    pair = Pair.of(repo.commit(SHOP))
    pair.beta.write({"notes.txt": numbered(at_3="beta")})
    return pair.alpha.write({"notes.txt": numbered(at_3="alpha")})


@pytest.fixture
def temporary(tmp_path, monkeypatch):
    (tmp_path / "temporary").mkdir()
    monkeypatch.setenv("TMPDIR", str(tmp_path / "temporary"))
    return tmp_path / "temporary"


def test_the_next_run_clears_what_a_killed_one_left(alpha, temporary, tmp_path):
    killing = git_shim(tmp_path, 'case "$*" in *merge-tree*) kill -9 $PPID; exit;; esac')
    alpha.run("merge-check", status=-9, env=killing)
    assert list(temporary.glob("repotector-merge-*/git/objects/pack/*"))
    alpha.run("merge-check", status=1)
    assert list(temporary.iterdir()) == []


def test_a_live_run_keeps_its_folder(alpha, temporary, tmp_path):
    second = shlex.quote(shutil.which("repotector"))
    meanwhile = (
        f'env -i PATH="${{PATH#*:}}" TMPDIR="$TMPDIR" {second} merge-check > {temporary}/out'
    )
    shim = git_shim(tmp_path, f'case "$*" in *merge-tree*) {meanwhile};; esac')
    assert "1 conflict" in alpha.run("merge-check", status=1, env=shim).stdout
    assert "1 conflict" in (temporary / "out").read_text()
