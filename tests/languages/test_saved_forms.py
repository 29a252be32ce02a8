"""Manifests and sources mean the same however they were saved, or are named as unreadable."""

import json
import re

import pytest

from repotector.languages.dependencies import ecosystem_of
from repotector.languages.extraction import extract
from repotector.languages.registry import CODE, extension_of, language_of
from repotector.workspace.workspace import Workspace
from tests.support.projects import EDGES, MISSING, PROJECTS

SOURCES = [path for path in PROJECTS if (each := language_of(path)) and each.role == CODE]


def resolutions(repo, files):
    repo.write(
        {path: text.encode() if isinstance(text, str) else text for path, text in files.items()}
    )
    with Workspace(str(repo.path)) as workspace:
        return workspace.atlas.resolutions()


def from_windows(path, text):
    return "\ufeff" + text.replace("\n", "\r\n")


def with_comments(path, text):
    if not path.endswith(".json"):
        return text
    return "// a\n" + re.sub(r'(?<=["\]}])(\n *[\]}])', r", /* b */\1", text).replace(
        "nodenext", "NodeNext"
    )


def with_backslashes(path, text):
    if path in SOURCES or path.endswith(".xml"):
        return text
    if path.endswith("compile_commands.json"):
        command = r'"C:\Program Files\cl.exe" /DA=\"b\" /I"C:\my é\c\two" /c main.c'
        return json.dumps(
            [{"directory": r"c:\my é\c", "file": r"C:\my é\c\main.c", "command": command}]
        )
    slash = "\\\\" if path.endswith(".json") else "\\"
    folders = r"(?:\.\.?|app|code|conf|libs?|src)/"
    return re.sub(folders, lambda found: found[0][:-1] + slash, text)


def in_utf16(path, text):
    return text.encode("utf-16")


@pytest.mark.parametrize("saved", [from_windows, in_utf16, with_comments, with_backslashes])
def test_each_manifest_gives_the_same_graph(repo, saved):
    clean = resolutions(repo, PROJECTS)
    assert {(path, link.target) for path, each in clean.items() for link in each.links} == EDGES
    assert {
        (path, lost.specifier) for path, each in clean.items() for lost in each.unresolved
    } == MISSING
    assert resolutions(repo, {path: saved(path, text) for path, text in PROJECTS.items()}) == clean


@pytest.mark.parametrize("encoding", ["utf-8", "utf-16"])
def test_each_source_gives_the_same_facts(encoding):
    for path in SOURCES:
        saved = from_windows(path, PROJECTS[path]).removeprefix("\ufeff" * (encoding == "utf-16"))
        clean = extract(PROJECTS[path].encode(), extension_of(path))
        assert extract(saved.encode(encoding), extension_of(path)) == clean, path


BROKEN = """ts/conf/base.json js/jsconfig.json npm/package.json pnpm/pnpm-workspace.yaml
rush/rush.json py/pyproject.toml go/go.mod rs/Cargo.toml php/composer.json
c/compile_commands.json""".split()
DAMAGE = {
    "conflict": lambda text: "<<<<<<< ours\n: [\n",
    "unmarked-utf-16": lambda text: text.encode("utf-16-le"),
    "deep": lambda text: "[" * 70 + "]" * 70,
}


@pytest.mark.parametrize("damage", DAMAGE)
def test_a_manifest_that_cannot_be_read_is_named(repo, damage):
    broken = BROKEN + (["cfg/setup.cfg", "java/pom.xml"] if damage == "unmarked-utf-16" else [])
    found = resolutions(repo, PROJECTS | {path: DAMAGE[damage](PROJECTS[path]) for path in broken})
    named = {lost.broken_config for each in found.values() for lost in each.unresolved}
    assert named - {""} == set(broken)


def test_an_answer_says_which_manifest_it_lacked(repo):
    repo.write(PROJECTS | {"py/pyproject.toml": "[tool"})
    answer = repo.json("blast-radius", "py/code/py/till/__init__.py")
    assert "settings cannot be read in py/pyproject.toml" in " ".join(answer["incomplete"])


@pytest.mark.parametrize(
    ("path", "text"),
    [
        ("requirements.txt", "a==1 \\\n  --hash=sha256:1\nb\n"),
        ("setup.cfg", "[options]\ninstall_requires =\n  a\n  b\n"),
        ("package.json", '{"dependencies": {"a": "1", // why\n"b": "2",}}'),
        ("package.json", '{"dependencies": {"a": "1", "b": "2"},\n"bundledDependencies": ["a"]}'),
        ("setup.py", 'setup(extras_require={"x": ["a[c] >= 1"],\n"y": ["b"]})  # requires=["d"]'),
    ],
    ids=["requirements", "setup", "package", "bundled", "script"],
)
def test_dependencies_are_read_with_either_line_break(path, text):
    declared = ecosystem_of(path).declared
    assert declared(text.replace("\n", "\r\n")) == declared(text)
    assert set(declared(text)) == {"a", "b"}
