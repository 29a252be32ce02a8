"""The user's files as people really save them, and as a stranger might commit them."""

import json

import pytest

from repotector.intent.globs import Globs
from repotector.intent.validation import validate
from tests.support.needs import posix_only
from tests.support.wiring import EVERY_CLIENT, tree

SAVED_AS = {
    "bom": lambda text: text.encode("utf-8-sig"),
    "crlf": lambda text: text.replace("\n", "\r\n").encode(),
    "utf-16": lambda text: text.encode("utf-16"),
}


@pytest.mark.parametrize("form", SAVED_AS)
def test_an_intent_means_the_same_however_it_is_saved(form):
    text = json.dumps({"domain": "Café 店", "scope": ["größe/**"]}, indent=2, ensure_ascii=False)
    assert validate(SAVED_AS[form](text)) == validate(text.encode())


def test_a_file_in_another_letter_case_gets_no_twin(repo):
    before = tree(repo.commit({"agents.md": "# Ours\n", "Claude.md": "# Mine\n"}).path)
    changes = {change["path"] for change in repo.json("init")["changes"]}
    assert {path for path in changes if "/" not in path} == {"agents.md", "Claude.md", ".mcp.json"}
    repo.run("uninstall")
    assert tree(repo.path) == before


@posix_only
def test_links_to_a_device_are_never_read(repo):
    (repo.path / ".claude").mkdir()
    for name in (".claude/settings.local.json", "GEMINI.md", ".pre-commit-config.yaml"):
        (repo.path / name).symlink_to("/dev/zero")
    assert "left GEMINI.md as it is" in repo.run("init", *EVERY_CLIENT).stdout
    checks = {check["id"]: check["status"] for check in repo.json("doctor", status=1)["checks"]}
    assert (checks["claude"], checks["doorways"]) == ("amber", "red")


@pytest.mark.parametrize("glob", [" café/** ", "cafe\u0301/**", "café\\**", "./café/"])
def test_a_glob_means_the_same_however_it_is_typed(glob):
    assert "café/menu.py" in Globs.of([glob])
