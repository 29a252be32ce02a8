"""What the atlas cannot read is named in the answer, and costs no other file its edges."""

import os

from tests.support.repos import Repo

PAIR = {"pkg/a.py": "", "pkg/b.py": "from . import a\n"}


def reach(repo, path):
    answer = repo.json("blast-radius", path)
    return {each["path"] for each in answer["dependents"]}, " ".join(answer["incomplete"])


def test_a_partial_sparse_clone_answers_and_catches_up_once_it_has_fetched(repo):
    repo.commit({**PAIR, "far/c.py": "import pkg.a\n", "far/pyproject.toml": "[tool]\n"})
    repo.git("config", "uploadpack.allowFilter", "true")
    repo.git("clone", "-q", "--sparse", "--filter=blob:none", repo.path.as_uri(), "../clone")
    clone = Repo(repo.path.parent / "clone")
    clone.git("sparse-checkout", "set", "pkg")
    clone.run("init")
    dependents, incomplete = reach(clone, "pkg/a.py")
    assert dependents == {"pkg/b.py"}
    assert "not fetched by this partial clone: far/c.py" in incomplete
    clone.git("sparse-checkout", "add", "far")
    assert reach(clone, "pkg/a.py") == ({"pkg/b.py", "far/c.py"}, "")


def test_source_that_is_nested_too_deeply_is_marked(repo):
    repo.write({**PAIR, "deep.py": "__all__ = ([]\n" + "+ []\n" * 3000 + ")\n"})
    dependents, incomplete = reach(repo, "pkg/a.py")
    assert dependents == {"pkg/b.py"}
    assert "nested too deeply, not parsed: deep.py" in incomplete


def test_source_that_would_take_hours_is_given_up(repo):
    slow = "from . import a\n" + "\\\n" * 400_000
    repo.write({**PAIR, "pkg/slow.py": slow, "N.cs": "namespace A {\n" * 4000 + "}" * 4000})
    rows = repo.atlas()
    assert (rows["pkg/slow.py"]["state"], rows["N.cs"]["state"]) == ("syntax-error", "too-deep")
    assert ("pkg/slow.py", "pkg/a.py") in repo.edges()


def test_a_large_file_is_parsed_whole(repo):
    repo.write({**PAIR, "pkg/big.py": "é = 'ééé'\n" * 20_000 + "from . import a\n"})
    assert reach(repo, "pkg/a.py") == ({"pkg/b.py", "pkg/big.py"}, "")


def test_a_policy_that_was_never_fetched_is_not_taken_for_none(repo):
    repo.commit(PAIR).guard().commit({".repotector/intent.json": {"domain": "other"}})
    repo.git("config", "uploadpack.allowFilter", "true")
    repo.git("clone", "-q", "--filter=blob:none", repo.path.as_uri(), "../clone")
    clone = Repo(repo.path.parent / "clone")
    assert "--refetch" in clone.run("gates", "--base", "HEAD~1", status=2).stderr
    clone.git("fetch", "-q", "--refetch", "--no-filter")
    assert clone.json("gates", "--base", "HEAD~1", status=None)["verdict"] != "unknown"


def test_whoever_imports_a_link_depends_on_its_target(repo):
    repo.write({"real.py": "x = 1\n", "user.py": "from alias import x\n"})
    os.symlink("real.py", repo.path / "alias.py")
    assert reach(repo, "real.py") == ({"alias.py", "user.py"}, "")
    assert repo.guard().json("gates")["debt"] == []


def test_a_tsconfig_that_does_not_parse_is_named(repo):
    repo.write({"tsconfig.json": "{oops", "a.ts": "", "b.ts": 'import "@/a"'})
    assert "settings cannot be read in tsconfig.json" in reach(repo, "a.ts")[1]


def test_the_imports_inside_a_bundle_are_no_gap(repo):
    bundle = "(function(){})()({1:[function(require,module){\nrequire('@/inner')\n},{}]},{},[1])\n"
    repo.write({"a.js": "", "reload.js": bundle})
    assert repo.atlas()["reload.js"]["kind"] == "generated"
    assert reach(repo, "a.js") == (set(), "")


def test_the_browser_field_stands_in_for_an_absent_file(repo):
    browser = {"./io.js": "./io-web.js", "./disk": False}
    repo.write({"package.json": {"browser": browser}, "io-web.js": ""})
    repo.write({"a.js": 'require("./io"); require("./disk"); require("./gone")'})
    assert repo.edges() == {("a.js", "io-web.js")}
    assert [each["specifier"] for each in repo.atlas()["a.js"]["unresolved"]] == ["./gone"]
