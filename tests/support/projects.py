"""Small projects in which each edge, or each missing file, is known only through a manifest."""

import json

_COMMAND = {"directory": "/home/é/c", "file": "main.c", "command": "cc -Itwo -c main.c"}

PROJECTS = {
    "ts/tsconfig.json": '{\n  "extends": "./conf/base.json"\n}\n',
    "ts/conf/base.json": (
        '{\n  "description": "café",\n  "compilerOptions": {\n    "moduleResolution": "nodenext",\n'
        '    "paths": {"@/*": ["../src/*"]}\n  }\n}\n'
    ),
    "ts/src/tax.ts": "/** The café's rate. */\nexport function rate(\n  land: string,\n) {}\n",
    "ts/main.ts": 'import {\n  rate,\n} from "@/tax"\n',
    "js/jsconfig.json": '{\n  "compilerOptions": {"baseUrl": "./app/src"}\n}\n',
    "js/app/src/tax.js": "export default 1\n",
    "js/main.vue": '<template/>\n<script>\nimport tax from "tax"\n</script>\n',
    "npm/package.json": '{\n  "workspaces": ["libs/*"]\n}\n',
    "npm/libs/a/package.json": '{\n  "name": "a",\n  "main": "./lib/start.js"\n}\n',
    "npm/libs/a/lib/start.js": "exports.a = 1\n",
    "npm/main.js": 'require("a")\n',
    "pnpm/pnpm-workspace.yaml": "# Café\npackages:\n  - 'libs/*'\n",
    "pnpm/libs/b/package.json": '{"name": "b"}\n',
    "pnpm/libs/b/index.js": "exports.b = 1\n",
    "pnpm/package.json": "{}",
    "pnpm/main.js": 'require("b")\n',
    "rush/rush.json": '{\n  "projects": [{"projectFolder": "libs/r"}]\n}\n',
    "rush/libs/r/package.json": '{"name": "r"}\n',
    "rush/libs/r/index.js": "exports.r = 1\n",
    "rush/app/package.json": "{}",
    "rush/app/main.js": 'require("r")\n',
    "py/pyproject.toml": "# Café\n[tool.setuptools.packages.find]\nwhere = ['code/py']\n",
    "py/code/py/till/__init__.py": '"""The café."""\n\n\ndef ring(\n    a,\n):\n    """Ring."""\n',
    "py/main.py": "from till import \\\n    ring\n",
    "cfg/setup.cfg": "# Café\n[options]\npackage_dir =\n    =code/py\n",
    "cfg/code/py/scale/__init__.py": "WEIGHT = 1\n",
    "cfg/main.py": "import scale\n",
    "go/go.mod": "module example.com/shop // café\n\nreplace (\n\tx.org/tax => ./libs/tax\n)\n",
    "go/libs/tax/rate.go": "package tax\n\n// Rate is the rate.\nfunc Rate(\n\ta int,\n) {}\n",
    "go/main.go": 'package main\n\nimport "x.org/tax"\n\nfunc main() { tax.Rate(1) }\n',
    "rs/Cargo.toml": (
        "# Café\n[package]\nname = 'shop'\nedition = '2021'\n"
        "[dependencies]\ntax = { path = 'libs/tax' }\n"
    ),
    "rs/libs/tax/Cargo.toml": "[package]\nname = 'tax'\n",
    "rs/libs/tax/src/lib.rs": "/// The rate.\npub fn rate() {}\n",
    "rs/src/main.rs": "use tax::rate;\n",
    "java/pom.xml": "<project>\n<!-- Café -->\n<groupId>com.shop</groupId>\n</project>\n",
    "java/com/shop/App.java": "package com.shop;\n\n/** The app. */\nclass App {\n  Gone g;\n}\n",
    "php/composer.json": '{\n  "autoload": {"psr-4": {"Shop\\\\": "app/src/"}}\n}\n',
    "php/app/src/Cart.php": "<?php\nnamespace Shop;\nclass Cart {}\n",
    "php/main.php": "<?php\nuse Shop\\Gone;\nnew Gone();\n",
    "c/compile_commands.json": json.dumps([_COMMAND], indent=2, ensure_ascii=False),
    "c/include/tax.h": "int rate(void);\n",
    "c/two/tax.h": "#define RATE \\\n  1\n",
    "c/main.c": '#include "tax.h"\n',
}
EDGES = {
    ("ts/main.ts", "ts/src/tax.ts"),
    ("js/main.vue", "js/app/src/tax.js"),
    ("npm/main.js", "npm/libs/a/lib/start.js"),
    ("pnpm/main.js", "pnpm/libs/b/index.js"),
    ("rush/app/main.js", "rush/libs/r/index.js"),
    ("py/main.py", "py/code/py/till/__init__.py"),
    ("cfg/main.py", "cfg/code/py/scale/__init__.py"),
    ("go/main.go", "go/libs/tax/rate.go"),
    ("rs/src/main.rs", "rs/libs/tax/src/lib.rs"),
    ("c/main.c", "c/two/tax.h"),
}
MISSING = {("java/com/shop/App.java", "com.shop.Gone"), ("php/main.php", "Shop.Gone")}
