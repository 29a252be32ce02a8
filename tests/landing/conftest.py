import pytest

from tests.support.landing import Shop


@pytest.fixture
def shop(repo, tmp_path):
    return Shop(repo.path, tmp_path / "runs")
