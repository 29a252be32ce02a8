import shutil

import pytest

from tests.support.repos import Repo

FILES = {
    "LICENSE": "MIT\n",
    "a.py": "def f():\n    return 1\n",
    "b.py": "B = 1\n",
    "user.py": "from a import f\n",
    "pkg/c.py": "C = 1\n",
}
NO_PRINT = {"id": "no-print", "pattern": r"\bprint\(", "canonicalFix": "use the logger"}

_made = {}


@pytest.fixture(autouse=True)
def no_deadline(monkeypatch):
    """On a busy machine a hook would rightly give up, and the test would see its silence."""
    monkeypatch.setenv("REPOTECTOR_HOOK_SECONDS", "200")


@pytest.fixture
def shop(tmp_path, tmp_path_factory):
    """A guarded repository. It is set up once and then copied."""
    if not _made:
        first = Repo.create(tmp_path_factory.mktemp("template") / "shop").commit(FILES)
        _made["shop"] = first.guard(protect={"paths": ["LICENSE", "ci/**"]}, canonRules=[NO_PRINT])
    return Repo(shutil.copytree(_made["shop"].path, tmp_path / "shop"))
