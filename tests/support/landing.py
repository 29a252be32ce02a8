"""A small project with tests, and branches to land on it."""

import json

from tests.faults.harness import run_with_fault
from tests.support.repos import Repo

TESTS = "python -S -m unittest"


def unit_test(imports, *assertions):
    body = "".join(f"        assert {each}\n" for each in assertions)
    return f"import unittest, {imports}\nclass T(unittest.TestCase):\n    def test(self):\n{body}"


FILES = {
    ".gitignore": "__pycache__/\n.env\n",
    "tax.py": "RATE = 1\n\n\ndef parse(text):\n    return int(text)\n",
    "notes.txt": "".join(f"line {number}\n" for number in range(12)),
    "test_tax.py": unit_test("tax", "tax.RATE"),
}


class Shop(Repo):
    """Its one check logs the tree of each run, and whether it ran every test."""

    def __init__(self, path, log):
        super().__init__(path)
        self._log = log
        self.check = f"echo $(git rev-parse HEAD^{{tree}}) >> '{log}'\n{TESTS}"
        self.commit(FILES)

    def with_intent(self, **keys):
        intent = {"domain": "shop", "checks": [{"name": "tests", "run": self.check}], **keys}
        return self.commit({".repotector/intent.json": intent})

    def branch(self, name, files, start="main"):
        self.git("switch", "-qC", name, start)
        self.commit(files, f"Work on {name}").git("switch", "-q", "main")
        return name

    def features(self, number):
        return [self.branch(f"f{n}", {f"feature{n}.py": f"N = {n}\n"}) for n in range(number)]

    def land(self, *arguments, status=0):
        """The answer of `land --json`. It runs in a fork, which saves the imports."""
        outcome = run_with_fault(self, ["land", "--json", *arguments])
        assert outcome.status == status, outcome.output
        return json.loads(outcome.output[outcome.output.index("{") :])

    def refusal(self, *arguments, status=1):
        (only,) = self.land(*arguments, status=status)["refused"]
        return only

    @property
    def checked_trees(self):
        return self._log.read_text().split() if self._log.exists() else []

    def tree(self, ref="main"):
        return self.git("rev-parse", f"{ref}^{{tree}}")
