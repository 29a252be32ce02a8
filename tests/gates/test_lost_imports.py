"""An import that worked and no longer does fails, whatever the cause. A sound change passes."""

import json

import pytest

from repotector.gates.baseline import Baseline
from repotector.gates.gate import Policy, gate_names
from repotector.gates.judge import judge
from repotector.git.snapshot import Snapshot
from repotector.operations.workspace import Workspace
from tests.support.verdicts import blocked, blocked_everywhere, verdict


def moved(files, old, new):
    inside = [path for path in files if path.startswith(old)]
    return dict.fromkeys(inside) | {new + path[len(old) :]: files[path] for path in inside}


def without(files, start):
    return dict.fromkeys(path for path in files if path.startswith(start))


def edited(files, path, old, new):
    text = files[path] if isinstance(files[path], str) else json.dumps(files[path])
    assert old in text
    return {path: text.replace(old, new)}


def pom(artifact, *dependencies):
    needs = "".join(
        f"<dependency><groupId>{group}</groupId><artifactId>{name}</artifactId>"
        f"<version>{version}</version></dependency>\n"
        for group, name, version in dependencies
    )
    name = f"<groupId>com.shop</groupId><artifactId>{artifact}</artifactId>"
    plugin = "<build>protobuf</build>"
    return f"<project>{name}\n<dependencies>{needs}</dependencies>{plugin}</project>\n"


PYTHON = {
    "pyproject.toml": '[project]\nname = "shop"\n[tool.coverage.run]\nsource = ["shop"]\n',
    "shop/__init__.py": "",
    "shop/tax.py": "def rate(): ...\n",
    "shop/cart.py": "from shop.tax import rate\n",
    "tools/run.py": "import helpers\n",
    "tools/helpers.py": "HELP = 1\n",
    "tools/read.py": "import yaml\nimport tomllib\nimport shop\n",
    "yaml/__init__.py": "def load(): ...\n",
    "tools/tomllib.py": "def loads(): ...\n",
}
ROOTED = {
    "pyproject.toml": '[tool.setuptools.packages.find]\nwhere = ["python"]\n',
    "python/shop/__init__.py": "",
    "tests/test_shop.py": "import shop\n",
}
ALIASED = {
    "package.json": {"name": "site"},
    "tsconfig.json": {"compilerOptions": {"baseUrl": "src", "paths": {"@app/*": ["*"]}}},
    "src/money.ts": "export const cents = 1;\n",
    "src/a.ts": "import { cents } from '@app/money';\n",
    "src/b.js": "import { cents } from 'money';\n",
    "src/build/steps.ts": "export const steps = 1;\n",
    "src/c.ts": "import { steps } from './build/steps';\n",
}
WORKSPACE = {
    "package.json": {"workspaces": ["libs/*", "app"], "imports": {"#internal/x": "./x.js"}},
    "x.js": "",
    "y.js": "import '#internal/x';\n",
    "libs/ui/package.json": {
        "name": "@shop/ui",
        "exports": {".": "./src/index.js", "./button": "./src/button.js"},
    },
    "libs/ui/src/index.js": "export const ui = 1;\n",
    "libs/ui/src/button.js": "export const button = 1;\n",
    "app/package.json": {"name": "app", "dependencies": {"@shop/ui": "*"}},
    "app/a.js": "import { ui } from '@shop/ui';\n",
    "app/b.js": "import { button } from '@shop/ui/button';\n",
}
GO = {
    "go.mod": "module example.invalid/shop\n",
    "cart/cart.go": "package cart\n\nfunc Total() {}\n",
    "main.go": 'package main\nimport "example.invalid/shop/cart"\nfunc main() { cart.Total() }\n',
}
DOTLESS = {path: text.replace("example.invalid/", "") for path, text in GO.items()}
RUST = {
    "Cargo.toml": '[workspace]\nmembers = ["core", "app"]\n',
    "core/Cargo.toml": '[package]\nname = "shop-core"\nedition = "2021"\n',
    "core/src/lib.rs": "mod tax;\npub fn total() {}\n",
    "core/src/tax.rs": "use crate::total;\n",
    "core/tests/it.rs": "fn it() { shop_core::total(); }\n",
    "app/Cargo.toml": '[package]\nname = "app"\nedition = "2021"\n'
    '[dependencies]\nshop-core = { path = "../core" }\n',
    "app/src/main.rs": "use shop_core::total;\nfn main() { total(); }\n",
}
TOTAL, APP = "core/src/main/java/com/shop/cart/Total.java", "app/src/main/java/com/shop/App.java"
FULL, JSON = APP.replace("App", "Full"), "app/src/main/java/org/json/Json.java"
CORE = "com.shop", "core", "${project.version}"
MAVEN = {
    "core/pom.xml": pom("core"),
    "app/pom.xml": pom("app", CORE),
    TOTAL: "package com.shop.cart;\npublic class Total {}\n",
    JSON: "package org.json;\npublic class Json {}\n",
    APP: "package com.shop;\nimport com.shop.cart.Total;\nimport org.json.Json;\n"
    "class App { Total total; Json json; }\n",
    FULL: "package com.shop;\nclass Full { com.shop.cart.Total total; }\n",
}
GRADLE = {
    "settings.gradle": "include 'core', 'app'\n",
    "app/build.gradle": "dependencies {\n  implementation project(':core')\n}\n",
}
UI, BOTH = "libs/ui/package.json", ["app/a.js", "app/b.js"]
ON_PATH = "import sys\nsys.path.insert(0, 'tools')\nimport helpers\n"

# Each row: the files before, the change, and the files that it breaks.
CHANGES = {
    "python package renamed": (
        PYTHON,
        moved(PYTHON, "shop/", "store/"),
        ["store/cart.py", "tools/read.py"],
    ),
    "python script moved from its helper": (
        PYTHON,
        moved(PYTHON, "tools/run", "bin/start"),
        ["bin/start.py"],
    ),
    "python helper deleted as another file takes it up": (
        PYTHON,
        {
            "tools/helpers.py": None,
            "tools/run.py": "",
            "tools/new.py": "from helpers import HELP\n",
        },
        ["tools/new.py"],
    ),
    "python source root changed": (
        ROOTED,
        edited(ROOTED, "pyproject.toml", '"python"', '"py"'),
        ["tests/test_shop.py"],
    ),
    "python copy deleted beside an unrelated new library": (
        PYTHON,
        {"yaml/__init__.py": None, "requirements.txt": "requests\n"},
        ["tools/read.py"],
    ),
    "python copy replaced by a library": (
        PYTHON,
        {"yaml/__init__.py": None, "requirements/base.txt": "PyYAML==6\n"},
        [],
    ),
    "python namespace loses one of two modules": (
        {"ns/a.py": "", "ns/b.py": "", "use.py": "from ns import a, b as bee\n"},
        {"ns/b.py": None},
        ["use.py"],
    ),
    "python backport deleted": (PYTHON, {"tools/tomllib.py": None}, []),
    "python package made a namespace": (PYTHON, {"shop/__init__.py": None}, []),
    "python package moved to src": (PYTHON, moved(PYTHON, "shop/", "src/shop/"), []),
    "python script sets its own path": (PYTHON, {"tools/run.py": None, "bin/run.py": ON_PATH}, []),
    "namespace import made a named one": (
        ALIASED | {"src/a.ts": "import * as money from '@app/money';\n"},
        {"src/a.ts": ALIASED["src/a.ts"]},
        [],
    ),
    "alias renamed": (ALIASED, edited(ALIASED, "tsconfig.json", "@app", "@site"), ["src/a.ts"]),
    "tsconfig deleted": (ALIASED, {"tsconfig.json": None}, ["src/a.ts", "src/b.js"]),
    "baseUrl changed": (
        ALIASED,
        {"tsconfig.json": {"compilerOptions": {"baseUrl": ".", "paths": {"@app/*": ["src/*"]}}}},
        ["src/b.js"],
    ),
    "importer moved from a folder named like output": (
        ALIASED,
        moved(ALIASED, "src/c", "src/deep/c"),
        ["src/deep/c.ts"],
    ),
    "importer moved with what it imports": (
        ALIASED,
        moved(ALIASED, "src/c", "src/deep/c") | moved(ALIASED, "src/build", "src/deep/build"),
        [],
    ),
    "alias left to the bundler": (
        ALIASED,
        {
            "tsconfig.json": {"compilerOptions": {"paths": {"@app/*": ["./src/*"]}}},
            "vite.config.js": "export default { resolve: { alias: { 'money': '/src/money' } } };\n",
        },
        [],
    ),
    "npm package renamed": (WORKSPACE, edited(WORKSPACE, UI, "@shop/ui", "@shop/kit"), BOTH),
    "npm package deleted": (WORKSPACE, without(WORKSPACE, "libs/"), BOTH),
    "npm package left the workspace": (WORKSPACE, moved(WORKSPACE, "libs/", "old/"), BOTH),
    "npm workspaces narrowed": (WORKSPACE, edited(WORKSPACE, "package.json", "libs/", "x/"), BOTH),
    "npm export renamed": (WORKSPACE, edited(WORKSPACE, UI, '"./button"', '"./b"'), ["app/b.js"]),
    "npm import map renamed": (
        WORKSPACE,
        edited(WORKSPACE, "package.json", "l/x", "l/z"),
        ["y.js"],
    ),
    "npm export widened": (
        WORKSPACE,
        edited(WORKSPACE, UI, '"./button": "./src/button', '"./*": "./src/*'),
        [],
    ),
    "npm package replaced by its release": (
        WORKSPACE,
        without(WORKSPACE, "libs/") | edited(WORKSPACE, "app/package.json", "*", "^2.0.0"),
        [],
    ),
    "go generated package deleted": (
        GO | {"cart/cart.go": "// Code generated by x. DO NOT EDIT.\n" + GO["cart/cart.go"]},
        {"cart/cart.go": None},
        ["main.go"],
    ),
    "go module renamed": (GO, edited(GO, "go.mod", "shop", "store"), ["main.go"]),
    "go module given a major version": (GO, edited(GO, "go.mod", "shop", "shop/v2"), ["main.go"]),
    "go module without a dot renamed": (DOTLESS, {"go.mod": "module store\n"}, ["main.go"]),
    "go module renamed throughout": (
        GO,
        {path: text.replace("shop", "store") for path, text in GO.items()},
        [],
    ),
    "go package replaced by a release": (
        GO,
        {
            "cart/cart.go": None,
            "go.mod": "module example.invalid/app\nrequire example.invalid/shop v1.2.0\n",
        },
        [],
    ),
    "crate renamed": (
        RUST,
        edited(RUST, "core/Cargo.toml", "shop-core", "kernel"),
        ["app/src/main.rs", "core/tests/it.rs"],
    ),
    "crate moved": (RUST, moved(RUST, "core/", "crates/core/"), ["app/src/main.rs"]),
    "crate no longer depended on": (
        RUST,
        edited(RUST, "app/Cargo.toml", "shop-core =", "# shop-core ="),
        ["app/src/main.rs"],
    ),
    "crate replaced by its release": (
        RUST,
        without(RUST, "core/")
        | edited(RUST, "app/Cargo.toml", 'path = "../core"', 'version = "1"'),
        [],
    ),
    "rust module of one platform deleted": (
        RUST | {"core/src/lib.rs": "#[cfg(unix)]\nmod tax;\npub fn total() {}\n"},
        {"core/src/tax.rs": None},
        ["core/src/lib.rs"],
    ),
    "rust module made inline": (
        RUST,
        {"core/src/tax.rs": None, "core/src/lib.rs": "mod tax {}\npub fn total() {}\n"},
        [],
    ),
    "rust item now made by a macro": (RUST, {"core/src/lib.rs": "mod tax;\nmake!(total);\n"}, []),
    "rust file left out of its crate": (RUST, {"core/src/lib.rs": "pub fn total() {}\n"}, []),
    "java package renamed": (
        MAVEN,
        {TOTAL: None, TOTAL.replace("cart", "bag"): MAVEN[TOTAL].replace("cart", "bag")},
        [APP, FULL],
    ),
    "java package line changed": (MAVEN, edited(MAVEN, TOTAL, "cart", "bag"), [APP, FULL]),
    "java class now generated": (
        MAVEN,
        {TOTAL: None, "core/src/main/proto/cart.proto": "message Total {}\n"},
        [],
    ),
    "java copy replaced by a library": (
        MAVEN,
        {JSON: None, "app/pom.xml": pom("app", CORE, ("org.json", "json", "2"))},
        [],
    ),
    "maven module renamed": (MAVEN, {"core/pom.xml": pom("kernel")}, ["app/pom.xml"]),
    "maven module renamed throughout": (
        MAVEN,
        {"core/pom.xml": pom("kernel"), "app/pom.xml": pom("app", ("com.shop", "kernel", "1"))},
        [],
    ),
    "gradle module renamed": (
        GRADLE,
        {"settings.gradle": "include 'kernel', 'app'\n"},
        ["app/build.gradle"],
    ),
    "gradle modules found by code": (GRADLE, {"settings.gradle": "dirs.each { include it }\n"}, []),
}


def broken_by_last_commit(repo):
    """Judged in this process, since the table is long."""
    parent, head = map(Snapshot, repo.git("rev-parse", "HEAD~", "HEAD").split())
    others = set(gate_names()) - {"broken-imports"}
    with Workspace(str(repo.path)) as workspace:
        store, policy = workspace.atlases, Policy(workspace.intent, Baseline())
        found = judge(store, store.atlas(head), [parent], policy, without=others)
    return sorted(finding.path for finding in found.regressions)


@pytest.mark.parametrize("name", CHANGES)
def test_a_change_blocks_exactly_the_imports_that_it_breaks(repo, name):
    before, change, broken = CHANGES[name]
    assert broken_by_last_commit(repo.commit(before).commit(change)) == broken


def test_a_renamed_package_fails_on_disk_staged_and_in_review(repo):
    repo.commit(PYTHON | GO).guard()
    repo.write(moved(PYTHON, "shop/", "store/") | edited(GO, "go.mod", "shop", "store"))
    paths = [path for _, path in blocked_everywhere(repo)]
    assert paths == ["main.go", "store/cart.py", "tools/read.py"]


def test_a_trial_merge_fails_when_one_side_renames_what_the_other_imports(repo):
    repo.commit(GO).guard().git("checkout", "-qb", "rename")
    repo.commit({path: text.replace("shop", "store") for path, text in GO.items()})
    repo.git("checkout", "-q", "main")
    repo.commit({"tool/main.go": GO["main.go"]})
    [merge] = repo.json("merge-check", "rename", status=1)["merges"]
    assert [each["path"] for each in merge["regressions"]] == ["tool/main.go"]


def test_a_merge_is_not_blamed_for_what_one_side_broke_alone(repo):
    repo.commit(PYTHON).guard().git("checkout", "-qb", "rename")
    repo.commit(moved(PYTHON, "shop/", "store/")).git("checkout", "-q", "main")
    repo.commit({"notes.md": ""}).git("merge", "--no-commit", "rename")
    assert blocked(repo, "--staged") == []


HIDDEN = {
    "web/src/main.js": "import './lib/fmt.js';\n",
    "web/src/lib/fmt.js": "export {};\n",
    "web/src/deep.ts": "import './build/steps';\n",
    "web/src/build/steps.ts": "export {};\n",
    "shop/use.py": "from shop.lib.fmt import x\n",
    "shop/take.py": "from shop import lib\n",
    "shop/lib/__init__.py": "",
    "shop/lib/fmt.py": "x = 1\n",
    "top.py": "from lib import util\n",
    "lib/util.py": "",
    "cmd/main.go": 'package main\nimport "shop/x/lib"\nfunc main() { lib.Run() }\n',
    "x/lib/run.go": "package lib\nfunc Run() {}\n",
    "src/main.rs": "mod lib;\nfn main() {}\n",
    "src/lib/mod.rs": "",
    "java/com/shop/App.java": "package com.shop;\nimport com.shop.lib.Fmt;\nclass App { Fmt f; }\n",
    "java/com/shop/lib/Fmt.java": "package com.shop.lib;\npublic class Fmt {}\n",
}
PROJECTS = {
    ".gitignore": "lib/\nbuild/\n_version.py\n*_pb2.py\nlocal.py\n",
    "shop/__init__.py": "",
    "go.mod": "module shop\n",
    "Cargo.toml": '[package]\nname = "shop"\nedition = "2021"\n',
    "kit/package.json": {"main": "lib/index.js"},
}


def test_a_new_import_of_a_hand_written_file_that_git_ignores_fails(repo, tmp_path):
    repo.commit(PROJECTS).guard().write(HIDDEN).git("add", "-A")
    importers = sorted(path for path in HIDDEN if not {"lib", "build"} & set(path.split("/")))
    assert [path for _, path in blocked(repo, "--staged")] == importers
    repo.commit().git("clean", "-qfdx")
    in_ci = verdict(repo, "--base", "HEAD~")
    assert "web/src/main.js" in [each["path"] for each in in_ci["warnings"]]


def test_a_new_import_of_a_generated_file_that_git_ignores_is_quiet(repo):
    repo.commit(PROJECTS).guard().write(
        {
            "shop/use.py": "from shop import _version, orders_pb2\nfrom shop.lib.api import x\n",
            "shop/_version.py": "version = '1'\n",
            "shop/orders_pb2.py": "",
            "shop/lib/api.py": "# Generated by a tool. Do not edit.\nx = 1\n",
            "shop/mine.py": "from shop.local import DEBUG\n",
            "shop/local.py": "DEBUG = True\n",
            "kit/cli.js": "import './lib/cli.js';\nimport './build/all.js';\n",
            "kit/lib/cli.js": "export {};\n",
            "kit/build/all.js": "export {};\n",
        }
    )
    found = verdict(repo)
    assert (found["regressions"], [each["path"] for each in found["warnings"]]) == (
        [],
        ["shop/mine.py"],
    )


@pytest.mark.parametrize("namesake", ["src/shop/shop.py", "src/shop/shop/__init__.py"])
def test_a_namespace_package_may_hold_a_module_of_its_own_name(repo, namesake):
    use = "from shop.tax.rates import rate\nfrom shop import money\n"
    importers = [namesake, "src/shop/cart/total.py", "src/shop/__main__.py"]
    files = {"src/shop/tax/rates.py": "rate = 1\n", "src/shop/money.py": ""}
    program = {"src/shop/run.py": 'if __name__ == "__main__":\n    pass\n'}
    repo.commit({"src/shop/cart/__init__.py": ""} | files | program | dict.fromkeys(importers, use))
    assert repo.edges() == {(path, target) for path in importers for target in files}


def test_a_src_folder_with_an_init_file_is_still_a_root(repo):
    files = {"src/__init__.py": "", "src/shop/__init__.py": "", "src/shop/tax.py": ""}
    repo.commit(files | {"src/shop/cart.py": "import shop.tax\n"})
    assert repo.edges() == {("src/shop/cart.py", "src/shop/tax.py")}
