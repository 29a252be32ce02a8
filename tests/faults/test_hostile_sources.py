"""Sources and manifests that are shaped to stall a reader are given up, and named."""

import pytest

from repotector.languages.extraction import extract
from repotector.languages.surface.routing import Routing, routing_in
from repotector.workspace.workspace import Workspace

STALLS = {
    "py": "import first\n" + "\\\n" * 60_000,
    "ts": 'import "first"\na' + "<a>" * 100_000,
    "c": '#include "first"\n' + "/* " * 40_000,
}
TOO_DEEP = {
    "java": "package a" + ".a" * 50_000 + ";",
    "cs": "namespace a" + ".a" * 50_000 + ";",
    "rs": "use " + "a::{" * 2000 + "b" + "}" * 2000 + ";",
    "js": 'import "./' + "a/" * 50_000 + '"',
}


@pytest.mark.parametrize("extension", STALLS)
def test_a_source_that_stalls_its_grammar_keeps_its_first_imports(extension):
    facts = extract(STALLS[extension].encode(), extension)
    assert (facts.state, facts.imports[0].specifier) == ("syntax-error", "first")


@pytest.mark.parametrize("extension", TOO_DEEP)
def test_a_name_of_endless_parts_is_refused(extension):
    assert extract(TOO_DEEP[extension].encode(), extension).state == "too-deep"


def test_deep_nesting_hides_no_routes():
    source = b"const app = express(); app.get('/a', f);" + b"g(() => {" * 2000 + b"h" + b"})" * 2000
    assert [each.path for each in Routing.from_plain(routing_in(source, "js")).endpoints] == ["/a"]


def test_circular_and_endless_settings_end(repo):
    paths = {"compilerOptions": {"paths": {"@/*": ["./*"]}}}
    laughs = "".join(f"a{n + 1}: &a{n + 1} [*a{n}, *a{n}, *a{n}]\n" for n in range(40))
    repo.write(
        {
            "ring/tsconfig.json": {"extends": "./b.json", "references": [{"path": "."}]},
            "ring/b.json": {"extends": "./tsconfig.json", **paths},
            "long/tsconfig.json": {"extends": "./0.json"},
            **{f"long/{n}.json": {"extends": f"./{n + 1}.json"} for n in range(150)},
            "yaml/pnpm-workspace.yaml": f"a0: &a0 [x]\n{laughs}packages: &self [*self]\n",
            "yaml/package.json": {},
            "toml/pyproject.toml": "a." * 200_000 + "a = 1\n",
            "toml/main.py": "import shop\n",
            **{f"{each}/main.ts": 'import "@/tax"' for each in ("ring", "long", "yaml")},
            "ring/tax.ts": "",
        }
    )
    with Workspace(str(repo.path)) as workspace:
        found = workspace.atlas.resolutions()
    assert [link.target for link in found["ring/main.ts"].links] == ["ring/tax.ts"]
    named = {lost.broken_config for each in found.values() for lost in each.unresolved}
    assert named == {"long/tsconfig.json", "yaml/pnpm-workspace.yaml", "toml/pyproject.toml"}
