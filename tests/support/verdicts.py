"""Short ways to ask the gates, and to build the debt that they are asked about."""

import json

from tests.support.repos import code_lines

INTENT, BASELINE = ".repotector/intent.json", ".repotector/baseline.json"
SMALL_BUDGET = {"maxFileLines": 100}
LAYERS = [
    {"name": "ui", "paths": ["ui/**"], "mayImport": ["core"]},
    {"name": "core", "paths": ["core/**"], "mayImport": []},
    {"name": "db", "paths": ["db/**"]},
]
LAYERED_FILES = {
    "core/__init__.py": "",
    "core/price.py": "def total(): ...\n",
    "db/__init__.py": "",
    "db/orders.py": "def load(): ...\n",
    "db/users.py": "def find(): ...\n",
    "ui/__init__.py": "",
}


def verdict(repo, *options):
    answer = repo.run("gates", "--json", *options, status=None)
    assert answer.stdout, answer.stderr
    found = json.loads(answer.stdout)
    assert answer.returncode == {"pass": 0, "fail": 1, "unknown": 2}[found["verdict"]]
    return found


def places(findings):
    return sorted((finding["gate"], finding["path"]) for finding in findings)


def blocked(repo, *options):
    return places(verdict(repo, *options)["regressions"])


def blocked_everywhere(repo):
    """What blocks the files on disk. Staged, and as a commit against a base, they fare the same."""
    on_disk = blocked(repo)
    repo.git("add", "-A")
    assert blocked(repo, "--staged") == on_disk
    repo.commit()
    assert blocked(repo, "--base", "HEAD~") == on_disk
    return on_disk


def edit_intent(repo, **keys):
    return repo.write({INTENT: json.loads(repo.read(INTENT)) | keys})


def legacy(repo, lines=400, **standards):
    """A guarded repository whose big.py is over the budget."""
    return repo.commit({"big.py": code_lines(lines)}).guard(standards=SMALL_BUDGET | standards)
