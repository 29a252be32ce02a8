"""What a blast radius says beside code: dependencies, history, owners and import chains."""

import pytest

MANIFESTS = [
    ("package.json", '{"dependencies": {"@a/b": "1.0", "c": "2"}}', "x.ts", "import '@a/b/sub'"),
    ("requirements/dev.txt", "PyYAML==1.0 # why\nc==2\n", "x.py", "import yaml"),
    ("pyproject.toml", '[project]\ndependencies = ["Pillow>=1.0", "c"]', "x.py", "import PIL"),
    ("pyproject.toml", '[tool.poetry.dependencies]\na-b = "1.0"\nc = "2"', "x.py", "import a_b"),
    ("setup.py", "setup(install_requires=['a[x]>=1.0', 'c'])", "x.py", "import a"),
    (
        "go.mod",
        "module m\nrequire (\n a.io/b v1.0.0\n c.io/c v2.1.1\n)",
        "x.go",
        'package x\nimport "a.io/b/sub"',
    ),
    (
        "Cargo.toml",
        '[package]\nname="m"\nedition="2021"\n[dependencies]\na-b="1.0"\nc="2"',
        "src/lib.rs",
        "use a_b::X;",
    ),
    (
        "build.gradle",
        "api 'org.a:b:1.0'\napi 'org.c:c:2'",
        "X.java",
        "import org.a.b.Y;\nclass X {}",
    ),
]


@pytest.mark.parametrize(("manifest", "text", "importer", "code"), MANIFESTS)
def test_a_changed_dependency_reaches_its_importers(repo, manifest, text, importer, code):
    repo.commit({manifest: text, importer: code, "y.py": "import c", "y.ts": "import 'c'"})
    saved = b"\xef\xbb\xbf" + text.replace("1.0", "1.5").replace("\n", "\r\n").encode()
    answer = repo.write({manifest: saved}).json("blast-radius")
    assert answer["dependents"] == [{"path": importer, "distance": 1}]
    assert [each["importers"] for each in answer["dependencies"]] == [[importer]]


def test_a_manifest_reaches_its_own_package_and_says_what_it_cannot_see(repo):
    repo.commit(
        {
            "web/package.json": {"dependencies": {"a": "1", "lint": "1"}},
            "web/x.js": "require('a')",
            "web/x.test.js": "require('./x')",
            "api/x.js": "require('a')",
        }
    )
    answer = repo.write({"web/package.json": {}}).json("blast-radius")
    assert [each["path"] for each in answer["dependents"]] == ["web/x.js", "web/x.test.js"]
    assert [each["path"] for each in answer["tests"]] == ["web/x.test.js"]
    assert "no import was found of lint" in answer["incomplete"][0]
    broken = repo.write({"web/package.json": "{"}).json("blast-radius")
    assert "web/package.json does not parse" in broken["incomplete"]


def test_requirements_as_powershell_saves_them(repo):
    repo.commit({"requirements.txt": "a==1\r\nb==1\r\n".encode("utf-16"), "x.py": "import a"})
    answer = repo.write({"requirements.txt": "a==2\nb==1\n"}).json("blast-radius")
    assert [each["name"] for each in answer["dependencies"]] == ["a"]


def test_a_record_that_applies_is_shown(repo):
    repo.commit({"tax.py": "RATE = 1"}).guard()
    repo.run(
        "decisions",
        "add",
        "--chose",
        "Rates are whole cents",
        "--because",
        "floats drift",
        "--path",
        "tax.py",
    )
    assert "Rates are whole cents" in repo.run("blast-radius", "tax.py").stdout


def test_files_that_usually_change_too_are_named_until_they_do(repo):
    for number in range(4):
        repo.commit({"a.py": f"A = {number}", "schema.sql": f"-- {number}"})
        repo.commit(
            {"a.py": f"A = -{number}", "once.md": ""} if number == 1 else {"b.py": f"{number}"}
        )
    reply = repo.write({"a.py": "A = 9"}).run("blast-radius").stdout
    assert "schema.sql (4 of 5 commits to a.py)" in reply
    assert "once.md" not in reply
    assert repo.write({"schema.sql": ""}).json("blast-radius")["coChanged"] == []
    (after,) = repo.commit().json("blast-radius", "a.py")["coChanged"]
    assert (after["together"], after["commits"]) == (5, 6)


def owners(repo, rules, *paths):
    repo.write({".github/CODEOWNERS": rules, **dict.fromkeys(paths, "")})
    return {each["owner"]: each["paths"] for each in repo.json("blast-radius", *paths)["owners"]}


def test_the_last_matching_rule_names_the_owners(repo):
    rules = (
        b"\xef\xbb\xbf* @all\r\n*.js @web @ux # both\r\n/docs/* @writers\r\n"
        b"/src/ @core\r\n/src/free\r\nmy\\ app/ @app\r\n"
    )
    paths = ("a.js", "docs/a.md", "docs/deep/b.md", "src/c.js", "src/free/d.py", "x/my app/e.py")
    assert owners(repo, rules, *paths) == {
        "@web": ["a.js"],
        "@ux": ["a.js"],
        "@writers": ["docs/a.md"],
        "@all": ["docs/deep/b.md"],
        "@core": ["src/c.js"],
        "@app": ["x/my app/e.py"],
    }


def test_each_gitlab_section_has_its_say(repo):
    rules = "[Back end][2] @core\n*.py\n\n^[Security]\n/auth/ @sec\n"
    assert owners(repo, rules, "auth/a.py") == {"@core": ["auth/a.py"], "@sec": ["auth/a.py"]}


def test_why_shows_a_shortest_import_chain(repo):
    repo.commit(
        {"a.py": "import d\nimport b", "b.py": "\n\nimport c", "c.py": "", "d.py": "import b"}
    )
    reply = repo.run("blast-radius", "c.py", "--why", "a.py").stdout
    assert reply.splitlines()[1:] == ["  a.py:2 imports b.py", "  b.py:2 imports c.py"]
    assert "no import chain" in repo.run("blast-radius", "a.py", "--why", "c.py").stdout
    assert (
        "not in the repository"
        in repo.run("blast-radius", "c.py", "--why", "z.py", status=2).stderr
    )
    deleted = repo.write({"c.py": None}).json("blast-radius", "--why", "a.py")
    assert [step["to"] for step in deleted["why"]["chain"]] == ["b.py", "c.py"]
