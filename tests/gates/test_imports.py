import pytest

from tests.support.verdicts import blocked, blocked_everywhere, places, verdict

SHOP = {
    "shop/__init__.py": "from .parsing import parse as read\nfrom . import extra\n",
    "shop/extra.py": "",
    "shop/parsing.py": "def parse(): ...\ndef other(): ...\n",
    "shop/api.py": "from shop.parsing import *\n",
    "app.py": "from shop import read\nimport helpers\n",
    "cli.py": "from shop.api import other\n",
    "helpers.py": "",
}
WEB = {
    "web/parse.ts": "export function parse() {}\nexport default 1;\n",
    "web/index.ts": "export * from './parse';\n",
    "web/app.ts": "import { parse } from './index';\n",
    "web/main.ts": "import one from './parse';\n",
}
GO = {
    "go.mod": "module example.invalid/shop\n",
    "cart/cart.go": "package cart\n\nfunc Total() {}\n",
    "cart/tax.go": "package cart\n\nfunc Tax() {}\n",
    "main.go": 'package main\nimport "example.invalid/shop/cart"\nfunc main() { cart.Total() }\n',
}


@pytest.mark.parametrize(
    ("change", "importers"),
    [
        ({"shop/parsing.py": "def other(): ...\n"}, ["app.py", "shop/__init__.py"]),
        ({"shop/parsing.py": "def parse(): ...\n"}, ["cli.py"]),
        ({"shop/api.py": None}, ["cli.py"]),
        ({"shop/extra.py": None}, ["shop/__init__.py"]),
        ({"helpers.py": None}, ["app.py"]),
        ({"new.py": "from shop.parsing import invented\n"}, ["new.py"]),
        ({"templates/page.py": "from shop.parsing import invented\n"}, ["templates/page.py"]),
        ({"web/parse.ts": "export default 1;\n"}, ["web/app.ts"]),
        ({"web/parse.ts": "export function parse() {}\n"}, ["web/main.ts"]),
        ({"web/index.ts": None}, ["web/app.ts"]),
        ({"cart/cart.go": "package cart\n"}, ["main.go"]),
    ],
)
def test_a_certain_break_blocks(repo, change, importers):
    repo.commit(SHOP | WEB | GO).guard().write(change)
    assert blocked_everywhere(repo) == [("broken-imports", path) for path in importers]


def test_what_may_work_does_not_block(repo):
    repo.commit(SHOP | {".gitignore": "shop/local.py\n"}).guard().write(
        {
            "shop/lazy.py": "def __getattr__(name): ...\n",
            "shop/starry.py": "from numpy import *\n",
            "shop/_fast.c": "",
            "setup.py": "from setuptools import *\nExtension('shop._core', ['native/module.c'])\n",
            "shop/plugins/one.py": "",
            "helpers.py": None,
            "requirements.txt": "helpers==1.0\nnumpy\n",
            "web/a.ts": "import './dist/bundle.js';\nimport './schema.generated';\n",
            "new.py": """
                from shop.lazy import anything
                from shop.starry import array
                from shop.local import SETTING
                from shop._fast import run
                from shop.orders_pb2 import Order
                from shop import local, _fast, _core, plugins, __file__
                try:
                    from shop.speedups import run
                except ImportError:
                    pass
                """,
        }
    )
    found = verdict(repo)
    assert found["regressions"] == []
    assert [(each["path"], each["line"]) for each in found["warnings"]] == [("new.py", 8)]


def test_deleting_a_source_is_certain_even_where_a_build_might_write_one(repo):
    files = {"web/a.ts": "import './b';\nimport './build/c';\n", ".gitignore": "*.js\n"}
    repo.commit(files | {"web/b.ts": "", "web/build/c.ts": ""}).guard()
    repo.write({"web/b.ts": None, "web/build/c.ts": None})
    assert blocked_everywhere(repo) == [("broken-imports", "web/a.ts")] * 2


def test_a_header_is_not_built_from_the_source_beside_it(repo):
    repo.commit({"tax.h": "", "tax.c": '#include "tax.h"\n'}).guard().write({"tax.h": None})
    assert blocked(repo) == [("broken-imports", "tax.c")]


def test_an_old_broken_import_moves_with_its_folder(repo):
    repo.commit({"web/a.ts": "import './gone';\n"}).guard().git("mv", "web", "site")
    assert blocked_everywhere(repo) == blocked(repo) == []


def test_mending_an_import_from_afar_clears_the_debt(repo):
    repo.commit(SHOP | {"shop/parsing.py": "def other(): ...\n"}).guard()
    assert len(verdict(repo)["debt"]) == 2
    assert verdict(repo.commit(SHOP))["debt"] == []


def test_go_may_move_a_name_within_a_forbidden_package(repo):
    contexts = [
        {"name": "main", "paths": ["main.go"], "mayImport": []},
        {"name": "cart", "paths": ["cart/**"]},
    ]
    repo.commit(GO).guard(boundedContexts=contexts)
    assert places(verdict(repo)["debt"]) == [("boundaries", "main.go")]
    repo.write({"cart/cart.go": GO["cart/tax.go"], "cart/tax.go": GO["cart/cart.go"]})
    assert blocked_everywhere(repo) == []


def test_the_narrower_of_two_contexts_holds_a_file(repo):
    contexts = [
        {"name": "web", "paths": ["web/**"], "mayImport": []},
        {"name": "secret", "paths": ["web/secret/**"]},
    ]
    repo.commit({"web/secret/key.ts": "export {};\n"}).guard(boundedContexts=contexts)
    repo.write({"web/a.ts": "import './secret/key';\n", "free.ts": "import './web/secret/key';\n"})
    assert blocked(repo) == [("boundaries", "web/a.ts")]


def test_each_file_that_joins_a_cycle_is_shown_its_shortest(repo):
    files = {"a.py": "import b\nimport c\n", "b.py": "import c\n", "c.py": "", "d.py": "import a\n"}
    repo.commit(files).guard().write({"c.py": "import os\nimport a\n"}).git("add", "-A")
    for options in ((), ("--staged",)):
        found = verdict(repo, *options)
        assert found["verdict"] == "pass"
        assert [
            (each["line"], each["message"].partition(": ")[2]) for each in found["warnings"]
        ] == [
            (2, "a.py -> c.py -> a.py"),
            (1, "b.py -> c.py -> a.py -> b.py"),
            (2, "c.py -> a.py -> c.py"),
        ]


def test_only_a_new_member_of_a_load_time_cycle_counts(repo):
    repo.commit({"a.py": "import b\n", "b.py": "import a\n"}).guard(gates={"cycles": "error"})
    repo.write(
        {
            "a.py": "import b, late, typed, new\n",
            "late.py": "def run():\n    import a\n",
            "typed.py": "from typing import TYPE_CHECKING\nif TYPE_CHECKING:\n    import a\n",
            "new.py": "import b\n",
        }
    )
    assert blocked_everywhere(repo) == [("cycles", "new.py")]


def test_a_module_deleted_by_force_is_reported_until_it_is_mended(repo):
    repo.commit({"notes.md": ""}).guard()
    repo.commit({"helpers.py": "", "spare.py": "", "run.py": "import helpers\n"})
    repo.commit({"helpers.py": None, "spare.py": None}).commit({"notes.md": "later"})
    assert blocked(repo, "--base", "HEAD~") == []
    assert blocked(repo) == blocked(repo) == [("broken-imports", "run.py")]
    assert "(already committed)" in repo.run("gates", status=1).stdout
    assert blocked(repo.write({"run.py": ""})) == []
    repo.write({"run.py": "import helpers\n"}).run("baseline")
    assert blocked(repo) == []


def test_marking_files_as_vendored_hides_no_broken_import_from_review(repo):
    repo.commit(SHOP).guard().commit({".gitattributes": "shop/** linguist-vendored\n"})
    assert blocked(repo, "--base", "HEAD~") == []
    repo.commit({"shop/parsing.py": "def other(): ...\n"})
    assert {gate for gate, _ in blocked(repo, "--base", "HEAD~2")} == {"policy", "broken-imports"}


def test_what_code_or_a_build_supplies_does_not_block(repo):
    package = "import os, sys\nfrom . import base\nbase.dialect = 1\n"
    package += 'sys.modules[__name__ + ".moves"] = os\n'
    python = "import pkg.made  # type: ignore\n"
    script = "// @ts-expect-error\nimport { hidden } from './a';\n"
    repo.write({"pkg/base.py": "", "pkg/made.py": "", "web/a.ts": "export const hidden = 1;\n"})
    repo.commit({"use.py": python, "web/use.ts": script}).guard()
    python += "from pkg.base import dialect\nimport pkg.moves\n"
    script += "import './_generated/api';\nimport './m.wasm';\n"
    repo.write({"pkg/made.py": None, "web/a.ts": "export const a = 1;\n"})
    repo.write({"pkg/__init__.py": package, "use.py": python, "web/use.ts": script})
    assert blocked(repo) == []
    repo.write({"use.py": python + "import pkg.no\n", "web/use.ts": script + "import './a.css';"})
    assert [each["message"] for each in verdict(repo)["regressions"]] == [
        'imports "pkg.no", but pkg/no does not exist',
        'imports "./a.css", but web/a.css does not exist',
    ]


def test_codemod_fixtures_and_bundles_only_warn(repo):
    bundle = "pack({1: [function (require, module) { require('./lex.js'); }]});\n"
    repo.commit({"a.js": ""}).guard()
    found = verdict(repo.write({"__testfixtures__/in.ts": "import './x';\n", "all.js": bundle}))
    assert (found["regressions"], len(found["warnings"])) == ([], 2)


def test_a_folder_named_after_a_declared_library_does_not_stand_for_it(repo):
    files = {"examples/pydantic/__init__.py": "", "examples/shop/__init__.py": ""}
    repo.commit(files | {"requirements.txt": "pydantic\n"}).guard()
    library = "from pydantic import BaseModel\nimport pydantic.v1\n"
    repo.write({"examples/pydantic/a.py": library, "examples/shop/a.py": "from shop import no\n"})
    assert blocked(repo) == [("broken-imports", "examples/shop/a.py")]


def test_a_type_needs_its_export_unless_the_file_is_a_declaration(repo):
    use = "import type { A } from './types';\nimport type { B } from './lib';\n"
    files = {"types.ts": "export type A = 1;\n", "lib.d.ts": "export type B = 1;\n"}
    repo.commit(files | {"use.ts": use}).guard()
    repo.write({path: text.removeprefix("export ") for path, text in files.items()})
    assert [each["line"] for each in verdict(repo)["regressions"]] == [1]
    assert blocked_everywhere(repo) == [("broken-imports", "use.ts")]


def test_a_name_that_declare_module_adds_exists_for_as_long_as_that_does(repo):
    added = 'export {};\ndeclare module "./parse" {\n  interface Plugin {}\n}\n'
    use = "import type { Plugin } from './parse';\nimport type { Plugin as P } from './index';\n"
    repo.commit(WEB | {"web/plugin.ts": added}).guard()
    assert blocked_everywhere(repo.write({"web/use.ts": use})) == []
    repo.write({"web/plugin.ts": added.replace("Plugin", "Other")})
    assert blocked_everywhere(repo) == [("broken-imports", "web/use.ts")]
    assert blocked(repo.write({"web/plugin.ts": added})) == []


def test_an_endless_chain_of_re_exports_blames_nobody(repo):
    chain = {f"m{n}.ts": f'export * from "./m{n + 1}"' for n in range(600)}
    ring = {"a.py": "from b import x\n", "b.py": "from a import x\n"}
    repo.commit({**chain, **ring, "m600.ts": "export const x = 1"}).guard()
    repo.write({"main.ts": 'import { x } from "./m0"'})
    assert repo.json("gates")["regressions"] == []


@pytest.mark.parametrize(
    "manifest",
    [
        '[project]\ndescription = "The Shop and its parts"\n',
        '[project]\nkeywords = ["shop"]\n# Run shop to start it.\n',
        '[tool.poetry]\npackages = [{include = "shop", from = "parts"}]\n[tool.x]\ny = "shop"\n',
    ],
)
def test_a_manifest_that_speaks_of_our_package_does_not_make_it_a_library(repo, manifest):
    files = {"parts/shop/tax.py": "rate = 1\n", "parts/app.py": "from shop.tax import rate\n"}
    repo.commit(files | {"pyproject.toml": manifest}).guard().write({"parts/shop/tax.py": ""})
    assert blocked(repo) == [("broken-imports", "parts/app.py")]


@pytest.mark.parametrize(("source", "is_said"), [("protocol", True), ("./own", False)])
def test_a_removed_name_that_only_a_library_could_supply_is_warned_of(repo, source, is_said):
    star = f"export * from '{source}';\n"
    plugin = "export interface Plugin {}\n"
    files = {"own.ts": plugin, "app.ts": "import { Plugin } from './types';\n"}
    repo.commit(files | {"types.ts": star + plugin}).guard().write({"types.ts": star})
    assert ("may bring it from a library" in repo.run("gates").stdout) == is_said
