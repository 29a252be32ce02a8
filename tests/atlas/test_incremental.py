"""An atlas that followed a run of edits is the atlas that a first look would build."""

import json
import random
import shutil

import pytest

from repotector.atlas import store
from repotector.atlas.document import atlas_document
from repotector.intent.globs import Globs
from repotector.workspace.workspace import Workspace

FOLDERS = ["", "src/", "src/pkg/", "src/pkg/sub/", "pkg/", "lib/", "app/", "app/pkg/", "app/src/"]
STEMS = ["a", "b", "sub", "pkg", "index", "__init__"]
MODULES = ["a", "b", "pkg", "pkg.a", "pkg.sub", "pkg.sub.b", ".", ".a", "..b", "..sub", "json"]
SPECIFIERS = ["./a", "./b.js", "../pkg", "./sub", "@/a", "@/pkg/b", "pkg/a", "app", "app/a", "#b"]


def python_source(rng):
    forms = ["import {m}", "from {m} import {n}", "def f():\n    from {m} import {n}"]
    lines = (
        rng.choice(forms[1:] if module[0] == "." else forms).format(m=module, n=name)
        for module, name in zip(rng.sample(MODULES, 3), rng.sample(STEMS, 3), strict=True)
    )
    return "\n".join(lines) + rng.choice(["\n", "\ndef broken(:\n", "\n# @generated\n"])


def script_source(rng):
    return "".join(f"import '{specifier}'\n" for specifier in rng.sample(SPECIFIERS, 3))


def config(rng):
    root = rng.choice(["src", "lib", "app", "."])
    options = rng.choice([{"baseUrl": root}, {"paths": {"@/*": [f"./{root}/*"]}}, {}])
    manifest = {"name": "app", "main": f"{root}/a.js", "imports": {"#b": f"./{root}/b.ts"}}
    choices = {
        "pyproject.toml": f'[tool.pytest.ini_options]\npythonpath = ["{root}"]\n',
        "setup.py": "",
        ".gitattributes": f"{rng.choice(STEMS)}.* linguist-vendored\n",
        "tsconfig.json": json.dumps({"extends": "./base.json", "compilerOptions": options}),
        "base.json": json.dumps({"compilerOptions": options}),
        "package.json": json.dumps(rng.choice([manifest, {"workspaces": [root]}])),
    }
    name = rng.choice(list(choices))
    return rng.choice(["", "", "app/"]) + name, choices[name]


def source_file(rng):
    stem = rng.choice(FOLDERS) + rng.choice(STEMS)
    if rng.random() < 0.55:
        return f"{stem}.py", python_source(rng)
    return f"{stem}.{rng.choice(['ts', 'js'])}", script_source(rng)


def edit(repo, rng):
    present = repo.git("ls-files", "--cached", "--others").split()
    present = [path for path in present if (repo.path / path).exists()]
    move = rng.choice(["write"] * 6 + ["config"] * 3 + ["delete", "rename", "commit", "empty"])
    if move == "commit":
        repo.commit()
    elif move == "empty":
        shutil.rmtree(repo.path / rng.choice(FOLDERS[1:]), ignore_errors=True)
    elif move in ("delete", "rename") and present:
        path = rng.choice(present)
        content = repo.read(path)
        repo.write({path: None})
        if move == "rename":
            repo.write({rng.choice(FOLDERS) + path.rpartition("/")[2]: content})
    else:
        repo.write(dict([config(rng) if move == "config" else source_file(rng)]))


def described(workspace):
    atlas = workspace.atlas
    listings = {folder: atlas.children(folder.rstrip("/")) for folder in FOLDERS}
    summary = atlas.census, atlas.gaps, atlas.libraries, atlas.named("*.py"), listings
    return atlas_document(atlas, Globs(())), atlas.resolutions(), atlas.importers_of(), summary


@pytest.mark.parametrize(("seed", "most_unstored"), [(1, 0), (2, 0), (3, 4), (4, 24), (5, 24)])
def test_incremental_atlas_equals_a_cold_one(repo, tmp_path, monkeypatch, seed, most_unstored):
    monkeypatch.setattr(store, "_MOST_UNSTORED_FILES", most_unstored)
    rng = random.Random(seed)
    repo.write(dict(source_file(rng) for _ in range(25)))
    edges = 0
    for step in range(40):
        for _ in range(rng.randint(1, 3)):
            edit(repo, rng)
        with Workspace(str(repo.path)) as warm, Workspace(str(repo.path)) as cold:
            cold.atlases.folder = str(tmp_path / f"cold-{step}")
            assert described(warm) == described(cold), f"step {step}"
            edges += len(warm.atlas.importers_of())
    assert edges > 40
