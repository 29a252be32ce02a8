"""Which files JavaScript and TypeScript imports lead to."""

import random
import shutil

import pytest

from repotector.languages.extraction import extract
from repotector.workspace.workspace import Workspace


def options(**compiler_options):
    return {"compilerOptions": compiler_options}


def workspace(**manifest):
    return {
        "package.json": {"workspaces": ["packages/*"]},
        "packages/ui/package.json": {"name": "@acme/ui", **manifest},
    }


# Each case: the other files; the importer and its text; the files that it must reach. Those are
# created empty, as are the decoys, which are given as "".
RESOLVED = {
    "extensions and index files": (
        {"b.js": "", "b/index.ts": "", "c.js": "", "e.ts": "", "f.d.ts": "", "g": ""},
        "a.ts",
        "import './b'; import './c.js'; import './d.mjs'; import './e/'; import './f'\n"
        "import './g'; import './h.service'; import './i.jsx'",
        "b.ts c.ts d.mts e/index.tsx f.ts g.js h.service.ts i.tsx",
    ),
    "every way to import": (
        {},
        "a.ts",
        "import b = require('./b'); export * from './c'; export type * as d from './d'\n"
        "type E = import('./e').E<1>; const f = () => import(/* lazy */ `./f`)\n"
        "export import g = require('./g')",
        "b.ts c.ts d.ts e.ts f.ts g.ts",
    ),
    "data, styles, loaders and queries": (
        {},
        "a.js",
        "require('./b'); import './c.css'; import './d.svg?url'; require('raw-loader!./e.txt')",
        "b.json c.css d.svg e.txt",
    ),
    "a declaration file and its code": ({}, "a.ts", "import './b.js'", "b.d.ts b.js"),
    "platform variants": ({}, "a.js", "import './b'", "b.ios.js b.android.js"),
    "a folder with a manifest": (
        {"b/package.json": {"main": "lib/main"}, "b/index.js": ""},
        "a.js",
        "require('./b')",
        "b/lib/main.js",
    ),
    "typed comments": (
        {},
        "a.js",
        "/// <reference path='b.d.ts' />\n/** @type {import('./c').C} */\n"
        "/** @import {D} from './d' */",
        "b.d.ts c.js d.js",
    ),
    "an alias and a base URL in jsconfig": (
        {"jsconfig.json": options(baseUrl=".", paths={"@/*": ["src/*"]})},
        "pages/a.js",
        "import '@/x'; import 'src/y'",
        "src/x.js src/y.js",
    ),
    "exports that are not built": (
        workspace(exports={".": {"import": "./dist/esm/index.js"}, "./*": "./dist/parts/*.js"})
        | {"packages/ui/dist/.gitkeep": ""},
        "app/a.ts",
        "import '@acme/ui'; import '@acme/ui/button'",
        "packages/ui/src/index.ts packages/ui/src/parts/button.tsx",
    ),
    "the compiler's own output folder": (
        workspace(main="made/start.js")
        | {"packages/ui/tsconfig.json": options(rootDir="code", outDir="made")},
        "app/a.ts",
        "import '@acme/ui'",
        "packages/ui/code/start.ts",
    ),
    "comments, strings and namesakes": (
        {"b.js": "export function f() {}"},
        "a.jsx",
        "// import './b'\n/** require('./b'), import('./b') */\nconst s = \"require('./b')\"\n"
        "const t = `\nimport b from './b'\n`; my.require('./b'); unrequire('./b'); f()\n"
        "const u = <p>import('./b')</p>; require('./b' + s); import(`./b${s}`)",
        "",
    ),
    "the longest alias wins, and falls back in order": (
        {
            "tsconfig.json": options(paths={"@/*": ["./src/*"], "@/ui/*": ["./no/*", "./ui/*"]}),
            "src/ui/x.ts": "",
        },
        "a.ts",
        "import '@/ui/x'",
        "ui/x.ts",
    ),
    "a config as people save it": (
        {
            "tsconfig.json": b'\xef\xbb\xbf{\r\n// why\r\n"compilerOptions": {/* " */\r\n'
            b'"paths": {"@/*": ["./src/*",],},},}'
        },
        "a.ts",
        "import '@/x'",
        "src/x.ts",
    ),
    "extends: a list, a cycle, and paths relative to their own file": (
        {
            "web/tsconfig.json": {"extends": ["../c/one", "../c/two.json", "absent/base"]},
            "c/one.json": options(paths={"x": ["./one"]}),
            "c/two.json": {"extends": "../web/tsconfig.json", **options(paths={"x": ["./two"]})},
            "c/one.ts": "",
        },
        "web/a.ts",
        "import 'x'",
        "c/two.ts",
    ),
    "extends a workspace package with configDir": (
        workspace()
        | {
            "packages/ui/base.json": options(paths={"~/*": ["${configDir}/src/*"]}),
            "web/tsconfig.json": {"extends": "@acme/ui/base.json"},
        },
        "web/a.ts",
        "import '~/x'",
        "web/src/x.ts",
    ),
    "the reference that lists the file": (
        {
            "tsconfig.json": {"files": [], "references": [{"path": "n.json"}, {"path": "app"}]},
            "n.json": {"exclude": ["**/*.tsx"], **options(paths={"x": ["./node"]})},
            "app/tsconfig.json": {"include": ["../src/[id]"], **options(paths={"x": ["./x"]})},
            "node.ts": "",
        },
        "src/[id]/a.tsx",
        "import 'x'",
        "app/x.ts",
    ),
    "rootDirs": (
        {"tsconfig.json": options(rootDirs=["src", "made"])},
        "src/v/a.ts",
        "import './b'",
        "made/v/b.ts",
    ),
    "conditions": (
        workspace(exports={"browser": "./b.js", "import": "./i.js", "default": "./r.js"})
        | {"packages/ui/b.js": "", "packages/ui/i.js": ""},
        "a.js",
        "require('@acme/ui')",
        "packages/ui/r.js",
    ),
    "the old rules ignore exports": (
        workspace(main="main.js", exports="./new.js")
        | {"tsconfig.json": options(moduleResolution="Node"), "packages/ui/new.js": ""},
        "a.ts",
        "import '@acme/ui'",
        "packages/ui/main.js",
    ),
    "imports and self-reference": (
        {"package.json": {"name": "me", "exports": {"./x": "./x.js"}, "imports": {"#*": "./l/*"}}},
        "t/a.js",
        "import 'me/x'; import '#y.js'",
        "x.js l/y.js",
    ),
    "pnpm workspaces, aliases and links": (
        {
            "pnpm-workspace.yaml": "packages:\n  - 'libs/**'\n  - '!**/fixtures/**'\n",
            "package.json": {"dependencies": {"two": "workspace:one@*", "far": "link:./far"}},
            "libs/deep/one/package.json": {"name": "one"},
            "libs/fixtures/react/package.json": {"name": "react"},
            "libs/fixtures/react/index.js": "",
        },
        "a.js",
        "import 'two'; import 'far/x'; import 'react'",
        "libs/deep/one/index.js far/x.js",
    ),
    "Vue": (
        {"no.js": ""},
        "A.vue",
        "<!-- <script>import './no'</script> --><template>import './no'</template>\n"
        "<script setup lang='ts' generic='T extends A<B>'>import type B from './B.vue'</script>\n"
        "<style src='./c.css' /><script>import './d'</script>",
        "B.vue c.css d.ts",
    ),
    "SvelteKit": (
        {"package.json": {"devDependencies": {"@sveltejs/kit": "2"}}},
        "src/routes/+page.svelte",
        "<script>\nimport B from '$lib/B.svelte'\n$: c = 1\n</script>",
        "src/lib/B.svelte",
    ),
    "Astro": (
        {},
        "a.astro",
        "---\nimport B from './B.astro'\n---\n<B />\n<script>import './c'</script>",
        "B.astro c.ts",
    ),
    "a syntax error hides no import": (
        {},
        "a.ts",
        "class { if (( {\nimport {\n  b\n} from './b'\nexport * from './c'\nrequire('./d')",
        "b.ts c.ts d.ts",
    ),
    "settings of the wrong type": (
        {
            "tsconfig.json": {"extends": 1, "references": {}, **options(paths=[], baseUrl=2)},
            "package.json": {"name": [], "exports": 1, "workspaces": {}, "dependencies": "x"},
            "pnpm-workspace.yaml": "packages: [",
            "jsconfig.json": "{",
        },
        "a.ts",
        "import './b'; import 'c'; import '#d'",
        "b.ts",
    ),
}


@pytest.mark.parametrize("case", RESOLVED)
def test_import_reaches(repo, case):
    files, importer, text, targets = RESOLVED[case]
    repo.write({**files, importer: text, **dict.fromkeys(targets.split(), "")})
    assert repo.edges() == {(importer, target) for target in targets.split()}


def resolution(repo, path):
    with Workspace(str(repo.path)) as opened:
        return opened.atlas.resolution(path)


def test_an_unknown_alias_makes_the_answer_incomplete(repo):
    repo.write({"src/x.ts": "", "src/a.ts": "import '@/x'"})
    assert "@/x in src/a.ts:1" in repo.json("graph")["incomplete"][0]


def test_a_broken_config_does_not_turn_aliases_into_libraries(repo):
    repo.write(
        {
            "package.json": {"dependencies": {"react": "19"}},
            "tsconfig.json": {"extends": "./base.json"},
            "base.json": "<<<<<<< ours",
            "a.ts": "import '@acme/cart'; import 'react'; import 'fs'",
        }
    )
    assert repo.json("graph")["incomplete"] == [
        "imports may be missed, as settings cannot be read in base.json",
    ]


def test_a_workspace_package_with_a_broken_manifest_is_no_library(repo):
    repo.write(
        workspace()
        | {
            "packages/ui/package.json": '{"name": "@acme/ui' + '\\"/*' * 50_000,
            "packages/app/package.json": {"dependencies": {"@acme/ui": "workspace:*"}},
            "packages/app/a.ts": "import '@acme/ui'",
        }
    )
    assert "@acme/ui in packages/app/a.ts:1" in repo.json("graph")["incomplete"][0]


def test_only_an_import_that_is_surely_ours_expects_files(repo):
    specifiers = """./gone @/gone @acme/ui/gone @acme/ui/made @acme/ui/dist/gone/index.js ~/x #x
    utils/x react/jsx-runtime @scope/lib/x fs/promises node:fs virtual:pwa $app/stores ./$types
    ../node_modules/x ../../outside https://example.invalid/x.js""".split()
    repo.write(
        workspace(exports={"./gone": "./src/gone.ts", "./made": "./dist/bundle.js"})
        | {
            "tsconfig.json": options(paths={"@/*": ["./src/*"], "*": ["./types/*"]}),
            "packages/ui/src/index.ts": "",
            "src/utils/x.ts": "",
            "src/a.ts": "".join(f"import '{each}'\n" for each in specifiers),
        }
    )
    found = resolution(repo, "src/a.ts")
    assert {each.specifier: each.expected[:2] for each in found.unresolved} == {
        "./gone": ("src/gone", "src/gone.ts"),
        "@/gone": ("src/gone", "src/gone.ts"),
        "@acme/ui/gone": ("packages/ui/src/gone.ts", "packages/ui/src/gone.tsx"),
        **dict.fromkeys(("@acme/ui/made", "@acme/ui/dist/gone/index.js"), ()),
        **dict.fromkeys(("~/x", "#x", "utils/x"), ()),
    }
    assert found.external == (("react", 9), ("@scope/lib", 10))


def test_names_come_from_the_file_that_the_importer_sees(repo):
    repo.write(
        {
            "b.d.ts": "export type T = 1",
            "b.js": "export const v = 1",
            "one.js": "module.exports = function one() {}",
            "many.js": "exports.v = 1",
            "a.ts": "import {T} from './b'",
            "a.js": "import {v} from './b'; import all from './many'; const f = require('./one')",
        }
    )
    links = (*resolution(repo, "a.ts").links, *resolution(repo, "a.js").links)
    assert [(link.target, link.names, link.binds) for link in links] == [
        ("b.d.ts", (("T", "T"),), ""),
        ("b.js", (), ""),
        ("b.d.ts", (), ""),
        ("b.js", (("v", "v"),), ""),
        ("many.js", (), "all"),
        ("one.js", (("default", "f"),), "f"),
    ]


VERSIONS = {
    "package.json": [{"workspaces": ["packages/*"]}, {"dependencies": {"ui": "file:packages/ui"}}],
    "packages/ui/package.json": [{"name": "ui"}, {"name": "ui", "exports": "./dist/b.js"}, "{"],
    "packages/ui/src/index.ts": [""],
    "packages/ui/src/b.ts": [""],
    "base.json": [options(paths={"@/*": ["./src/*"]}), options(baseUrl="src")],
    "tsconfig.json": [{"extends": "./base"}, {"files": [], "references": [{"path": "base.json"}]}],
    "src/tsconfig.json": [{}, {"include": ["x"]}, options(paths={"@/*": ["../packages/ui/src/*"]})],
    "src/b.ts": [""],
    "src/b.js": ["module.exports = 1", "exports.v = 1", "export default 1"],
    "src/b/index.ts": [""],
}


def test_incremental_resolution_equals_a_cold_one(repo):
    chance = random.Random(7)
    repo.commit({"src/a.ts": "import b from './b'; import '@/b'; import 'b'; import 'ui'"})
    seen = set()
    for step in range(25):
        for path in chance.sample(sorted(VERSIONS), 2):
            removal = [None] if (repo.path / path).exists() else []
            repo.write({path: chance.choice(VERSIONS[path] + removal)})
        cold = type(repo)(shutil.copytree(repo.path, repo.path.parent / f"cold{step}"))
        shutil.rmtree(cold.path / ".git/repotector", ignore_errors=True)
        seen.add(expected := resolution(cold, "src/a.ts"))
        assert resolution(repo, "src/a.ts") == expected
    assert len(seen) > 8


def test_declare_module_links_only_to_what_exists(repo):
    blocks = ('"./cart" { export const a: 1; interface B {} }', '"./gone" {}', '"*.svg"', '"x" {}')
    source = "export {}\n" + "".join(f"declare module {block}\n" for block in blocks)
    row = repo.write({"cart.ts": "", "more.ts": source}).atlas()["more.ts"]
    assert [each["path"] for each in row["imports"]] == ["cart.ts"]
    assert not row.get("unresolved")
    assert extract(source.encode(), "ts").extra["augments"]["./cart"] == ("a", "B")


def test_the_last_of_very_many_references_governs_its_files(repo):
    configs = {f"p{n}/tsconfig.lib.json": {"compilerOptions": {"baseUrl": "."}} for n in range(120)}
    root = {"files": [], "references": [{"path": path} for path in configs]}
    repo.write({"tsconfig.json": root, **configs, "p119/a.ts": 'import "b"', "p119/b.ts": ""})
    assert repo.edges() == {("p119/a.ts", "p119/b.ts")}


def test_a_folder_whose_manifest_names_unbuilt_output_is_no_broken_import(repo):
    repo.commit({"app.ts": ""}).guard().write(
        {
            "cli/package.json": {"main": "dist/index.js"},
            "cli/src/index.ts": "",
            "commit/package.json": {"main": "dist/commit.cjs.js"},
            "app.ts": "import './cli';\nimport './commit';\n",
        }
    )
    assert [each["path"] for each in repo.atlas()["app.ts"]["imports"]] == ["cli/src/index.ts"]
    repo.run("gates")
