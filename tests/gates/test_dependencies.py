"""The dependencies gate: what is imported stays declared."""

import json

import pytest

from tests.support.small_changes import judged
from tests.support.verdicts import blocked_everywhere

BLOCKS, DOUBTS = ["blocks dropped-package"], ["warns maybe-dropped-package"]
WARNS = ["warns undeclared-package"]


def npm(*names):
    return json.dumps({"dependencies": dict.fromkeys(names, "1")})


def pom(*names):
    entry = "<dependency><groupId>{}</groupId><artifactId>{}</artifactId></dependency>"
    entries = "".join(entry.format(*name.split(":")) for name in names)
    return f'<project xmlns="urn:pom"><dependencies>{entries}</dependencies></project>'


R, GSON, CRATE = "requirements.txt", "com.google.code.gson:gson", '[package]\nname = "a"\n'
PYTHON = {R: "PyYAML\nflask\nwerkzeug\n", "app.py": "import yaml, werkzeug\n"}
NPM = {"package.json": "{}", "a/package.json": npm("ky"), "a/i.js": "import 'ky/x';\n"}
GO = {
    "go.mod": "module a\ngo 1.22\nrequire x.io/b/v2 v2.0.0\n",
    "a.go": 'package a\nimport "x.io/b/v2/c"\n',
}
JAVA = {"src/main/java/a/A.java": "package a;\nimport com.google.gson.Gson;\nclass A {}\n"}
RUST = {
    "Cargo.toml": f'{CRATE}[dependencies]\nserde-json = "1"\n',
    "src/lib.rs": "fn f() { serde_json::g(); }\n",
}
WORKSPACE = {
    "Cargo.toml": '[workspace.dependencies]\nlog = "1"\n',
    "a/Cargo.toml": f"{CRATE}[dependencies]\nlog.workspace = true\n",
    "a/src/lib.rs": "use log::info;\n",
}
CFG = {"setup.cfg": "[options]\ninstall_requires =\n  httpx\n", "app.py": "import httpx\n"}
CASES = {
    "python dropped": (PYTHON, {R: "flask\nwerkzeug\n"}, BLOCKS),
    "python with its import": (PYTHON, {R: "flask\n", "app.py": ""}, []),
    "python moved": (PYTHON, {R: "flask\nwerkzeug\n", "requirements/a.txt": "pyyaml\n"}, []),
    "python brought in": (PYTHON, {R: "PyYAML\nflask\n"}, DOUBTS),
    "python pinned": (CFG | {"constraints.txt": "httpx==1\n"}, {"setup.cfg": "\n"}, BLOCKS),
    "python fork": (PYTHON, {R: "fork\nflask\nwerkzeug\n"}, DOUBTS),
    "python new": (PYTHON, {"b.py": "import httpx, os\n"}, WARNS),
    "python optional": (PYTHON, {"b.py": "try:\n import httpx\nexcept ImportError:\n pass\n"}, []),
    "python no manifest": ({"a.py": ""}, {"b.py": "import httpx\n"}, []),
    "manifest deleted": (PYTHON, {R: None}, DOUBTS),
    "asked for by code": (CFG, {"setup.cfg": "", "b.py": "NEEDS = 'httpx~=1.0'\n"}, DOUBTS),
    "setup.cfg": (CFG, {"setup.cfg": "[options]\n"}, BLOCKS),
    "npm dropped": (NPM, {"a/package.json": npm("@types/ky")}, BLOCKS),
    "npm hoisted": (NPM, {"a/package.json": npm(), "package.json": npm("ky")}, []),
    "npm locked": (NPM, {"a/package.json": npm(), "yarn.lock": "ky@^1:\n"}, DOUBTS),
    "npm unreadable": (NPM, {"a/package.json": "{"}, []),
    "npm new": (NPM, {"a/j.js": "import 'zod'; import 'node:fs'; import 'server-only';\n"}, WARNS),
    "npm alias": (NPM, {"a/j.js": "import '@params';\n"}, []),
    "go dropped": (GO, {"go.mod": "module a\ngo 1.22\n"}, BLOCKS),
    "go new": (GO, {"b.go": 'package a\nimport "y.io/d"\n'}, WARNS),
    "maven dropped": (JAVA | {"pom.xml": pom(GSON)}, {"pom.xml": pom()}, BLOCKS),
    "maven brought in": (JAVA | {"pom.xml": pom(GSON, "a:b")}, {"pom.xml": pom("a:b")}, DOUBTS),
    "gradle dropped": (
        JAVA | {"build.gradle": f"api '{GSON}:2'\n"},
        {"build.gradle": "\n"},
        BLOCKS,
    ),
    "cargo dropped": (RUST, {"Cargo.toml": CRATE}, BLOCKS),
    **{
        f"cargo dropped under {use}": (RUST | {"src/lib.rs": use}, {"Cargo.toml": CRATE}, effects)
        for use, effects in {
            "fn f() { serde_json::json!(1); }": BLOCKS,
            "#[serde_json::main] fn f() {}": BLOCKS,
            "#[derive(Debug, serde_json::Name)] struct A;": BLOCKS,
            "fn f() { quote!(serde_json::json!(1)); } // serde_json::json!(1)": [],
        }.items()
    },
    "cargo now a module": (
        RUST,
        {"Cargo.toml": CRATE, "src/lib.rs": "mod serde_json {}\nuse serde_json::g;\n"},
        [],
    ),
    "cargo new": (RUST, {"src/lib.rs": "use rand::Rng;\nuse std::fs;\n"}, WARNS),
    "cargo member": (WORKSPACE, {"a/Cargo.toml": CRATE}, BLOCKS),
    "cargo workspace": (WORKSPACE, {"Cargo.toml": "[workspace]\n"}, BLOCKS),
}


@pytest.mark.parametrize(("start", "change", "expected"), CASES.values(), ids=CASES)
def test_a_change_is_judged_by_what_stays_declared(repo, start, change, expected):
    assert judged(repo, "dependencies", start, change) == expected


def test_a_trial_merge_names_who_dropped_the_package_and_who_imports_it(repo, tmp_path):
    repo.commit({R: "httpx\nflask\n", "app.py": ""}).guard()
    other = repo.add_worktree(tmp_path / "client", "client")
    other.commit({"client.py": "import httpx\n"})
    repo.commit({R: "flask\n"})
    text = str(other.run("merge-check", status=1))
    assert "client now uses it" in text
    assert f"main removed `httpx` from {R}" in text
    assert "declare httpx again" in text


def test_a_dropped_package_fails_on_disk_staged_and_in_review(repo):
    repo.commit(CFG).guard().write({"setup.cfg": "[options]\n"})
    assert [path for _, path in blocked_everywhere(repo)] == ["app.py"]
    assert repo.commit().json("gates", status=1)["regressions"][0]["gate"] == "dependencies"
