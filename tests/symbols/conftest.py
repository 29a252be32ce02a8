import pytest

from tests.support.repos import Repo
from tests.support.symbols import Bench


@pytest.fixture(scope="session")
def bench(tmp_path_factory):
    bench = Bench(Repo.create(tmp_path_factory.mktemp("symbols") / "empty").path)
    yield bench
    bench.close()
