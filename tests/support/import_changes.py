"""Small projects, and changes to them that break an import or only look as if they did."""

import json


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
MEMBERS = {
    "core/pyproject.toml": '[project]\nname = "core"\n',
    "core/src/core/__init__.py": "",
    "app/pyproject.toml": '[project]\nname = "app"\ndependencies = ["core>=1"]\n'
    "[tool.uv.sources]\ncore = { workspace = true }\n",
    "app/main.py": "import core\n",
}
MODULES = GO | {
    "cart/go.mod": "module example.invalid/shop/cart\n",
    "go.work": "use (\n\t.\n\t./cart\n)\n",
}
RELEASED = "module example.invalid/shop\nrequire example.invalid/shop/cart v1.0.0\n"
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
    "python root taken out of pytest.ini": (
        ROOTED | {"pyproject.toml": "", "pytest.ini": "[pytest]\npythonpath = . python\n"},
        {"pytest.ini": "[pytest]\n"},
        ["tests/test_shop.py"],
    ),
    "python member renamed": (
        MEMBERS,
        edited(MEMBERS, "core/pyproject.toml", "core", "kernel"),
        ["app/pyproject.toml"],
    ),
    "python member's package renamed in a release": (
        MEMBERS,
        moved(MEMBERS, "core/src/core", "core/src/kernel")
        | edited(MEMBERS, "app/pyproject.toml", ">=1", ">=2"),
        ["app/main.py"],
    ),
    "python namespace shared with a library": (
        {"zope/a.py": "", "use.py": "import zope.a\n", "requirements.txt": "zope.interface\n"},
        {"zope/a.py": None},
        ["use.py"],
    ),
    "python module named like a setting": (
        ROOTED | {"markers.py": "", "use.py": "import markers\n", "x.c": ""},
        {"markers.py": None, "pyproject.toml": ROOTED["pyproject.toml"] + "markers = []\n"},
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
    "npm export turned to a bundle": (
        WORKSPACE,
        edited(WORKSPACE, UI, "./src/button.js", "./dist/bundle.js"),
        [],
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
    "go module left the workspace": (MODULES, {"go.work": "use .\n"}, ["main.go"]),
    "go module now taken from a release": (MODULES, {"go.work": None, "go.mod": RELEASED}, []),
    "go package made a module": (GO, {"cart/go.mod": MODULES["cart/go.mod"]}, ["main.go"]),
    "go package made a module of the workspace": (GO, MODULES, []),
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
        ["app/Cargo.toml", "app/src/main.rs", "core/tests/it.rs"],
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
    "java import spelt in full instead": (
        MAVEN,
        {APP: "package com.shop;\nclass App { com.shop.cart.Total com() { return null; } }\n"},
        [],
    ),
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
    "gradle module renamed under its accessor": (
        {"settings.gradle": "include ':shop-core'\n", "build.gradle": "api projects.shopCore\n"},
        {"settings.gradle": "include ':kernel'\n"},
        ["build.gradle"],
    ),
    "gradle modules found by code": (GRADLE, {"settings.gradle": "dirs.each { include it }\n"}, []),
}
