"""The syntax gate blames a change for the files that it broke, and for no others."""


def conflict(ours, theirs):
    return f"<<<<<<< HEAD\n{ours}\n=======\n{theirs}\n>>>>>>> side\n"


SHOWN = conflict("mine", "yours")
# Each path has its text before the change (None if it is new) and after it.
FAILING = {
    "rate.py": ("x = 1\n", conflict("x = 2", "x = 3")),
    "doc.py": ('"""\nOne.\n"""\n', '"""\n' + conflict("One.", "Two.") + '"""\n'),
    "tests/test_a.py": ("x = 1\n", conflict("x = 2", "x = 3")),
    "web/a.ts": ("let a = 1;\n", conflict("let a = 2;", "let a = 3;")),
    "new.go": (None, "package a\n" + conflict("var a = 2", "var a = 3")),
    "a.c": ("int a;\n", conflict("int b;", "int c;")),
    "CHANGELOG.md": ("# Changes\n", "# Changes\n" + conflict("- a", "- b")),
    "README.md": ("```\nmake\n```\n", "```\n" + conflict("make", "just") + "```\n"),
    "docs/a.rst": ("A\n\nb\n", "A\n\n" + conflict("b", "c")),
    "requirements.txt": ("a\n", conflict("b", "c")),
    "notes.txt": ("a\n", conflict("b", "c")),
    "web/A.vue": ("<template/>\n", f"<template>\n{SHOWN}</template>\n"),
    "a.rb": ("a\n", conflict("b", "c")),
    ".dockerignore": ("a\n", f"dist/*\n{SHOWN}**/tmp\n"),
    "Makefile": ("a:\n", "a:\n>>>>>>> side\n"),
    "package-lock.json": ("{}", "{\n" + conflict('"a": 1', '"a": 2') + "}"),
    "data.json": ("[1]", "[1,]"),
    "tsconfig.json": ("{ // Strict.\n}", "{ // Strict.\n"),
    "more.json": ('{"a": 1, "a": 2}', '{"a": 1, "a": 2, "b": 1, "b": 2}'),
    "Cargo.toml": ("[a]\n", "[a]\n[a]\n"),
    "ci.yml": ("a: ${{ b }}\n", "a: ${{ b }}\na: 2\n"),
    "indent.py": ("def f():\n    pass\n", "def f():\npass\n"),
}
WARNING = {
    "web/b.ts": ("let b = 1;\n", "let b = (;\n"),
    "fresh.json": (None, "{"),
    "tests/compose.yml": ("a: 1\n", "a: [\n"),
}
QUIET = {
    "docs/merging.md": ("# Merging\n", f"# Merging\n```diff\n{SHOWN}```\n"),
    "docs/merging.txt": (None, f"A conflict looks like this:\n\n{SHOWN}"),
    "tests/test_merge.py": (None, f'TEXT = """\n{SHOWN}"""\n'),
    "web/merge.ts": ("", f"export const text = `\n{SHOWN}`;\n"),
    "merge.sh": ("", f"cat <<'EOF'\n{SHOWN}EOF\n"),
    "tests/fixtures/a.txt": ("mine\n", SHOWN),
    "testdata/a.json": ("{}", "{"),
    "tests/syntax_error.py": (None, "def (\n"),
    "old.css": (SHOWN, f"a {{}}\n{SHOWN}"),
    "old.json": ("{", "{{"),
    "mended.json": ('{"a": 1, "a": 2', '{"a": 1, "a": 2}'),
    "python2.py": ("print 'a'\n", "print 'b'\n"),
    "newer.py": ("A = int\n", "type A = int\n"),
    "web/tsconfig.build.json": ("{}", '{ // Strict.\n"a": 1, }'),
    "tooling/base.json": ('{"compilerOptions": {}}', '{"compilerOptions": {/* None. */}}'),
    ".vscode/settings.json": ("{}", "{ /* None. */ }"),
    "commented.json": ("[1] // One.\n", "[1, 2,] // Two.\n"),
    "chart/templates/a.yaml": ("a: 1\n", "a: {{ .a | quote }} b: c\n"),
    "{{cookiecutter.name}}/a.py": ("a = 1\n", "a = {% a\n"),
}


def paths(report, part):
    return sorted(each["path"] for each in report[part] if each["gate"] == "syntax")


def test_each_way_of_judging_agrees_on_what_a_change_broke(repo):
    files = FAILING | WARNING | QUIET
    repo.commit({path: old.encode() for path, (old, _) in files.items() if old is not None}).guard()
    base = repo.git("rev-parse", "HEAD")
    repo.write({path: new.encode() for path, (_, new) in files.items()}).git("add", "-A")
    reports = [repo.json("gates", status=1), repo.json("gates", "--staged", status=1)]
    repo.commit()
    for report in (*reports, repo.json("gates", "--base", base, status=1)):
        assert paths(report, "regressions") == sorted(FAILING)
        assert paths(report, "warnings") == sorted(WARNING)
    assert paths(repo.json("gates", status=1), "regressions") == sorted(FAILING)
    repo.write({"other.txt": "a\n"}).git("add", "-A")
    assert repo.json("gates", "--staged")["regressions"] == []


def test_a_moved_file_is_set_beside_what_it_was(repo):
    rows = "".join(f"key{number}: {number}\n" for number in range(20))
    repo.commit({"sound.yml": rows, "broken.yml": rows.upper() + "a: [\n"}).guard()
    repo.git("mv", "broken.yml", "still.yml")
    repo.write({"sound.yml": None, "moved.yml": rows + "a: [\n"}).git("add", "-A")
    report = repo.json("gates", "--staged", status=1)
    assert (paths(report, "regressions"), paths(report, "warnings")) == (["moved.yml"], [])


def test_a_trial_merge_finds_what_two_sound_branches_break_together(repo):
    rows = "".join(f'"key{number}": 1,\n' for number in range(9))
    before = {"a.json": "{\n" + rows + '"z": 1\n}\n', "a.toml": "[b]\n[c]\n[d]\n[e]\n"}
    repo.commit(before).guard()
    repo.git("branch", "side")
    top = {
        "a.json": before["a.json"].replace("{", '{\n"new": 1,'),
        "a.toml": "[a]\n" + before["a.toml"],
    }
    repo.commit(top).git("checkout", "-q", "side")
    repo.commit(
        {
            "a.json": before["a.json"].replace('"z"', '"new": 2,\n"z"'),
            "a.toml": before["a.toml"] + "[a]\n",
        }
    )
    answer = repo.run("merge-check", status=1).stdout
    assert 'repeats the key "new"' in answer
    assert "is no longer valid TOML: a key or a table is repeated" in answer


def test_only_the_edits_of_a_large_python_file_decide(repo):
    rest = "".join(f"def f{number}():\n    return {number}\n\n" for number in range(250))
    closure = "def outer():\n    x = 1\n    def inner():\n        nonlocal x\n"
    edits = {
        "closure.py": ("x = 1", "y = 1"),
        "indent.py": ("    return 99\n", "return 99\n"),
        "sound.py": ("return 99", "return 0"),
        "stray.py": ("def f99", "break\ndef f99"),
    }
    repo.commit(dict.fromkeys(edits, rest + closure)).guard()
    repo.write({path: (rest + closure).replace(*edit) for path, edit in edits.items()})
    report = repo.json("gates", status=1)
    assert paths(report, "regressions") == ["closure.py", "indent.py", "stray.py"]
