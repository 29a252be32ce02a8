import pytest

from tests.support.landing import Shop


@pytest.fixture
def shop(repo, tmp_path):
    made = Shop(repo.path, tmp_path / "checked")
    return made.with_intent(protect={"paths": ["notes.txt"]})
