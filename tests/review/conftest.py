import json

import pytest

from repotector.operations.review.review import review
from repotector.workspace.workspace import Workspace
from tests.support.landing import Shop


class Reviewed(Shop):
    def review(self, name="", cwd="."):
        """The review's data, with its `text`. It runs in process, which saves the imports."""
        with Workspace(str(self.path / cwd)) as workspace:
            found = review(workspace, name)
            return json.loads(json.dumps(found.data())) | {"text": found.text()}


@pytest.fixture
def shop(repo, tmp_path):
    return Reviewed(repo.path, tmp_path / "runs")
