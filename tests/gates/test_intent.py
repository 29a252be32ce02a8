import json

import pytest

from repotector.base.errors import RepotectorError
from repotector.intent.validation import validate
from tests.support.repos import code_lines
from tests.support.verdicts import BASELINE, INTENT, blocked, places, verdict

NODE_INTENT = {
    "domain": "shop",
    "intent": "Sell things.",
    "standards": {"maxFileLines": 300},
    "scan": {"excludeGlobs": ["**/*.min.js", "**/*.d.ts", "**/vendor/**"]},
    "structure": {"requiredPaths": ["package.json", "src"]},
    "protect": {"paths": [".github/workflows/**", "LICENSE"]},
    "boundedContexts": ["cart", "checkout"],
    "canonRules": [{"id": "no-var", "pattern": "\\bvar ", "flags": "g", "canonicalFix": "let"}],
    "anotherTool": {"kept": True},
}
UI = {"name": "ui", "paths": ["ui/**"]}


@pytest.mark.parametrize(
    ("written", "complaint"),
    [
        (b"", "not valid JSON"),
        (b'{"domain": "a" /* open', "not valid JSON"),
        (b'{"domain": "a",,}', "not valid JSON"),
        (b'// one\n{"domain": "a"\n"id": ""}', "line 3 column 1"),
        (b"<<<<<<< ours\n{}", "merge conflict"),
        (b"[]", "one JSON object"),
        (b"[" * 100_000, "not valid JSON"),
        (b'{"domain": "caf\xe9"}', "not valid JSON"),
        (b'{"domain": "a", "domain": "b"}', "given twice"),
        (b"{}", '"domain" is missing'),
        ({"standards": {"maxFileLines": "300"}}, "standards.maxFileLines"),
        ({"standards": {"maxFileLines": 0}}, "standards.maxFileLines"),
        ({"standards": {"maxFilelines": 300}}, 'did you mean "maxFileLines"'),
        ({"maxFileLines": 300}, 'move it into "standards"'),
        ({"protect": {"paths": "LICENSE"}}, "protect.paths"),
        ({"protect": {"paths": [""]}}, "protect.paths[0]"),
        ({"gates": {"cycle": "off"}}, 'did you mean "cycles"'),
        ({"gates": {"cycles": "warning"}}, "gates.cycles"),
        ({"boundedContexts": [UI, UI]}, "given twice"),
        ({"boundedContexts": [UI | {"mayImport": ["cor"]}, "core"]}, 'did you mean "core"'),
        ({"boundedContexts": [{"name": "ui", "mayImport": []}]}, "no paths"),
        ({"accepted": [{"finding": "abc"}]}, '"accepted[0].why" is missing'),
        ({"requires": "99.0.0"}, "upgrade Repotector"),
        ({"version": 2}, "upgrade Repotector"),
    ],
    ids=lambda value: str(value)[:40],
)
def test_a_bad_intent_is_refused_with_its_cause(written, complaint):
    if isinstance(written, dict):
        written = json.dumps({"domain": "shop", **written}).encode()
    with pytest.raises(RepotectorError) as refusal:
        validate(written)
    assert complaint in refusal.value.text()


@pytest.mark.parametrize("encoding", ["utf-8-sig", "utf-16"])
def test_an_intent_as_windows_saves_it_reads_the_same(encoding):
    text = json.dumps(NODE_INTENT, indent=2)
    assert validate(text.replace("\n", "\r\n").encode(encoding)) == validate(text.encode())


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16"])
def test_comments_and_trailing_commas_change_nothing(encoding):
    typed = """// Ours, "quoted"\r
    {"domain": "http://a/*b*/,]", /* "id": "x", */
     "protect": {"paths": ["**/*", "a/**/b", // why\r
     ],}, } // end"""
    plain = {"domain": "http://a/*b*/,]", "protect": {"paths": ["**/*", "a/**/b"]}}
    assert validate(typed.encode(encoding)) == validate(json.dumps(plain).encode())


def test_no_intent_and_a_bad_one_are_never_a_pass(repo):
    assert "repotector init" in repo.commit().run("gates", status=2).stderr
    repo.commit({INTENT: "{"})
    for options in ((), ("--staged",), ("--base", "HEAD")):
        assert "not valid JSON" in repo.run("gates", *options, status=2).stdout


def test_the_node_tools_files_load_unchanged(repo):
    repo.commit({"package.json": {}, "src/old.js": code_lines(400)})
    baseline = {
        "schema": "repotector.baseline/1",
        "builtAtHead": repo.git("rev-parse", "HEAD"),
        "lineBudget": {"src/old.js": 401, "src/unsaved.js": 351},
        "secrets": [],
        "trackedEnv": [],
        "structureMissing": [],
    }
    repo.commit(
        {INTENT: NODE_INTENT, BASELINE: baseline, "src/unsaved.js": code_lines(350, "late")}
    )
    found = verdict(repo)
    assert found["verdict"] == "pass"
    assert [path for _, path in places(found["debt"])] == ["src/old.js", "src/unsaved.js"]
    assert blocked(repo.write({"src/old.js": code_lines(500)})) == [("line-budget", "src/old.js")]


def test_a_glob_with_windows_separators_protects_its_files(repo):
    repo.commit().guard(protect={"paths": ["src\\api\\**", "pages/\\[id\\].md"]})
    repo.write({"src/api/a.md": "", "pages/[id].md": "", "pages/i.md": ""})
    assert [path for _, path in blocked(repo)] == ["pages/[id].md", "src/api/a.md"]


@pytest.mark.parametrize(
    ("source", "hint"),
    [(b"", "empty"), (b'{"domain": "a\\.b"}', "twice"), (b'{"domain": "caf\xe9"}', "as UTF-8")],
)
def test_the_hint_fits_what_is_wrong_with_the_json(repo, source, hint):
    assert hint in repo.commit({INTENT: source}).run("gates", status=2).stdout
