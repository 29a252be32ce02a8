import pytest

from tests.merge.pairs import SHOP, Pair


@pytest.fixture
def pair(repo):
    """A small project on main, and the worktrees `alpha` and `beta`."""
    return Pair.of(repo.commit(SHOP))
