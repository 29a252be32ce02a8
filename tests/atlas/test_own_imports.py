"""When many imports of a repository's own packages lead nowhere, Repotector says so."""

import pytest

from repotector.atlas.own_imports import lost_own_imports
from repotector.workspace.workspace import Workspace

SAID = "imports of this repository's own"


def thrice(pattern, text):
    return {pattern.format(number): text for number in range(3)}


ODD_ROOT = {"code/py/shop/tax.py": "rate = 1\n"} | thrice("jobs/j{}.py", "import shop.tax\n")
UI = {"libs/ui/package.json": {"name": "@shop/ui"}, "libs/ui/index.js": ""}
GO = {"go.mod": "module example.invalid/a/fork\nrequire example.invalid/b/log v1.0.0\n"}
JAVA = "package com.app;\nimport com.shop.Made;\nclass A { Made made; }\n"
RUST = {
    "kit/Cargo.toml": '[package]\nname = "kit"\n',
    "kit/src/lib.rs": "",
    "Cargo.toml": '[package]\nname = "app"\nedition = "2021"\n[dependencies]\nkit = "1"\n',
}
APP = '[package]\nname = "app"\nedition = "2021"\n[dependencies]\nmd-5 = "1"\nrust-ini = "1"\n'


def go_importing(path):
    return thrice("a{}.go", f'package a\nimport _ "{path}"\n')


def rust_using(text, root=""):
    library = f"{root}mod m0;\nmod m1;\nmod m2;\n"
    return {"Cargo.toml": APP, "src/lib.rs": library} | thrice("src/m{}.rs", text)


@pytest.mark.parametrize(
    ("files", "name"),
    [
        (ODD_ROOT, "shop"),
        (UI | thrice("app/a{}.ts", "import '@shop/ui';\n"), "@shop/ui"),
        (thrice("app/a{}.ts", "import '@/money';\n"), "@/money"),
        (GO | thrice("a{}.go", 'package a\nimport _ "example.invalid/a/shop/x"\n'), "a/shop"),
        ({"build.xml": "", "com/shop/B.java": ""} | thrice("m{}/com/app/A.java", JAVA), "com.shop"),
        (RUST | thrice("src/bin/b{}.rs", "use kit::total;\n"), "kit"),
        (GO | go_importing("shop/tax"), "shop/tax"),
        (go_importing("shop/tax"), "shop/tax"),
        (rust_using("use kit::total;\n"), "kit::total"),
        (rust_using("use ::kit::total;\n"), "kit::total"),
        (go_importing("example.invalid/b/log"), None),
        (go_importing("net/http"), None),
        (rust_using("use md5::Md5;\nuse ini::Ini;\nuse proc_macro::Span;\n"), None),
        (rust_using("use hash::Md5;\n", root="extern crate md5 as hash;\n"), None),
        (rust_using("use ini::*;\nuse kit::total;\n"), None),
        (rust_using("make_modules!();\nuse kit::total;\n"), None),
        (rust_using("fn f() { mod kit { pub fn g() {} } use kit::g; }\n"), None),
        (ODD_ROOT | {"requirements.txt": "shop\n"}, None),
        ({"a/__init__.py": "", "a/redis/b.py": ""} | thrice("j{}.py", "import redis\n"), None),
        ({"src/hooks/react/a.ts": ""} | thrice("src/a{}.ts", "import 'react';\n"), None),
        (GO | thrice("a{}.go", 'package a\nimport _ "example.invalid/b/log"\n'), None),
    ],
)
def test_own_packages_are_told_from_libraries(repo, files, name):
    with Workspace(str(repo.commit(files).path)) as workspace:
        reasons = lost_own_imports(workspace.atlas)
    assert [each.endswith(name) for each in reasons] == ([True] if name else [])


def test_init_doctor_and_answers_say_so_until_the_root_is_declared(repo):
    repo.commit(ODD_ROOT)
    assert SAID in repo.run("init").stdout
    assert SAID in repo.run("doctor", status=None).stdout
    assert SAID in repo.json("blast-radius", "code/py/shop/tax.py")["incomplete"][0]
    repo.write({"pyproject.toml": '[tool.pytest.ini_options]\npythonpath = ["code/py"]\n'})
    assert SAID not in repo.run("blast-radius", "code/py/shop/tax.py").stdout
