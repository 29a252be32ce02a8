"""Which conflicts are resolved by keeping what both sides added."""

import json
import random
import re
import subprocess
import sys
from collections import Counter

import pytest

from repotector.git.private_objects import MARKER_SIZE
from repotector.merge.landing.keeping_both import keep_both
from repotector.merge.landing.weaving import ways_to_weave

# A file with `@` where both sides add, what each adds, and the result unless it is both in turn.
KEPT = [
    ("a.py", "import os\n@\nx = 1\n", "import re\n", "import sys\n"),
    (
        "a.py",
        "import os\n@",
        "import re\nimport a\n",
        "import re\nimport b\n",
        "import re\nimport a\nimport b\n",
    ),
    ("a.py", "from m import a@\n", ", b", ", c"),
    (
        "a.py",
        "def a():\n    return 1\n@",
        "\n\ndef b():\n    return 1\n",
        "\n\ndef c():\n    return 1\n",
    ),
    ("a.py", "x = 1\n@", "\n@cache\ndef b():\n    pass\n", "\n@cache\ndef c():\n    pass\n"),
    (
        "a.py",
        "class A:\n    x = 1\n@",
        "\ndef f(): pass\n",
        "    y = 2\n",
        "    y = 2\n\ndef f(): pass\n",
    ),
    ("a.py", "def f(a, @**rest):\n    pass\n", "b=1, ", "c=2, "),
    ("a.py", "def f(\n    a,\n@):\n    pass\n", "    b: int = 1,\n", "    c: int = 2,\n"),
    ("a.py", "def f(a@):\n    pass\n", ", b=1", ", c", ", c, b=1"),
    ("a.py", "f(a@)\n", ", b=b", ", c=c"),
    ("a.py", "def f(self):\n    self.a = 1\n@", "    self.b = 1\n", "    # Why.\n    self.c = 2\n"),
    ("a.py", 'def f():\n    """Does.\n\n@    """\n', "    :param b: one\n", "    :param c: two\n"),
    ("a.py", 'ALL = [\r\n    "a",\r\n@]\r\n', '    "b",\r\n', '    "c",\r\n'),
    ("a.py", "\ufeffMAP = {1: 2@}\n", ", 3: 4", ", 5: 4"),
    ("a.ts", "import { a@ } from './m';\n", ", b", ", c"),
    (
        "a.ts",
        "function a() {\n}\n@",
        "\nexport function b() {\n}\n",
        "\nexport const c = () => {\n};\n",
    ),
    ("a.ts", "interface A {\n  a: 1;\n@}\n", "  b: 1;\n", "  c?: 1;\n"),
    (
        "a.ts",
        "class A {\n  a() {\n    x();\n@  }\n}\n",
        "  }\n  b() {\n    x();\n",
        "  }\n  c() {\n    x();\n",
    ),
    ("a.go", 'package a\n\nimport (\n\t"fmt"\n@)\n', '\t"io"\n', '\t"os"\n'),
    ("a.go", "package a\n@", "\nfunc B() {\n}\n", "\nfunc C() {\n}\n"),
    ("a.rs", "use a::b;\n@", "use a::c;\n", "#[test]\nfn d() {}\n"),
    ("a.rs", "use a::b;\n@", "#[test]\nfn c() {}\n", "#[test]\nfn d() {}\n"),
    ("A.java", "class A {\n@}\n", "  void b() {}\n", "  int c = 1;\n"),
    ("package.json", '{\n  "a": "1"@\n}\n', ',\n  "b": "1"', ',\n  "c": "1"'),
    ("pyproject.toml", 'deps = [\n  "a",\n@]\n', '  "b",\n', '  "c",\n'),
    ("list.yaml", "items:\n  - a\n@other: 1\n", "  - b\n", "  - c\n"),
    (
        "CHANGELOG.md",
        "# Log\n\n@## 1\n",
        "## Next\n\n- b\n\n",
        "## Next\n\n- c\n\n",
        "## Next\n\n- b\n- c\n\n",
    ),
    ("docs/CHANGES.rst", "- a\n@", "- b\n  Thanks.\n", "- c\n  Thanks.\n"),
    ("a.py", "x = 1\n\n\n@y = 2\n", "def b():\n    pass\n\n\n", "def c():\n    pass\n\n\n"),
    ("a.py", "class A:\n    a = 1\n@", "    b = models.Text()\n", "    c = models.Text()\n"),
    ("a.js", "exports.a = 1;\n@", "exports.b = 1;\n", "module.exports.c = () => 1;\n"),
    ("a.py", "def f(a, b):\n@    pass\n", "    if a < 0:\n        raise E\n", "    log.add(b)\n"),
    (
        "a.py",
        "class A:\n    def f(s):\n        x()\n@",
        "\n    def g(s):\n        y()\n",
        "        self.b = 1\n",
        "        self.b = 1\n\n    def g(s):\n        y()\n",
    ),
    (
        "a.py",
        "class A:\n def f(s):\n  x()\n@",
        "  self.a = 1\n def g(s): y()\n",
        "  self.b = 1\n def h(s): y()\n",
        "  self.a = 1\n  self.b = 1\n def g(s): y()\n def h(s): y()\n",
    ),
]
REFUSED = [
    ("a.py", "x = 1\n@", "def f():\n    return 1\n", "def f():\n    return 2\n"),
    ("a.py", "x = 1\n@", "y = 1\n", "y = 2\n"),
    ("a.py", "x = 1\n@", "x += 1\n", "x *= 2\n"),
    ("a.py", "x = 1\n@", "from a import load\n", "from b import load\n"),
    ("a.py", "def f(x):\n@    return x\n", "    x = x + 1\n", "    y = x\n"),
    ("a.py", "def f(x):\n@    return x\n", "    open_it()\n", "    close_it()\n"),
    ("a.py", "def f(a@):\n    pass\n", ", b=1", ", b=2"),
    ("a.py", "f(a@)\n", ", b", ", c"),
    ("a.py", "x = [1@]\n", " + 2", " * 3"),
    ("a.py", "x = [1@]\n", "0", "5"),
    ("a.py", "x = {1: 2@}\n", ", 'k': 1", ', "k": 2'),
    ("a.py", 'x = [\n    "a",\n@]\n', '    "b"\n', '    "c"\n'),
    ("a.py", "@def f():\n    pass\n", "@cache\n", "@logged\n"),
    ("a.py", 'SQL = """\nSELECT 1\n@"""\n', "LIMIT 1\n", "LIMIT 2\n"),
    ("a.ts", "let a;\n@", "export const b = 1;\n", "export const b = 2;\n"),
    ("a.rs", "@fn a() {}\n", "#[cfg(unix)]\n", "#[cfg(windows)]\n"),
    ("package.json", '{\n  "a": "1"@\n}\n', ',\n  "b": "1"', ',\n  "b": "2"'),
    ("package-lock.json", '{\n  "a": "1"@\n}\n', ',\n  "b": "1"', ',\n  "c": "1"'),
    ("ci.yml", "run: |\n  a\n@", "  b\n", "  c\n"),
    ("CHANGELOG.md", "## 1@\n", ".1", ".2"),
    ("notes.txt", "a\n@", "b\n", "c\n"),
    ("a.py", "def f(x):\n@    pass\n", "    self.a = 1\n", "    if x:\n        return\n"),
    ("a.py", "def f(x):\n@    pass\n", "    self.a = 1\n", "    show(self.a)\n"),
    ("a.py", "def f(x):\n@    pass\n", "    self.a = len(x)\n", "    x.append(1)\n"),
    ("a.py", "def f(x):\n@    pass\n", "    if x:\n        a()\n", "    if x:\n        b()\n"),
    ("a.ts", "function f() {\n@}\n", "  this.a = n;\n", "  n++;\n"),
]
# The base, ours, theirs and the result, where a side did more than insert at one place.
BESIDE_A_CHANGE = [
    (
        "f(a=1)\n",
        "f(\n    a=1,\n    b=2,\n)\n",
        "f(a=1, c=3)\n",
        "f(\n    a=1,\n    b=2,\n    c=3,\n)\n",
    ),
    (
        "f(a=1)\n",
        "f(\n  a=1,\n  b=2,\n)\n",
        "f(\n    a=1,\n    c=3\n)\n",
        "f(\n    a=1,\n    b=2,\n    c=3,\n)\n",
    ),
    ("f(a, k=1)\n", "f(b, k=1)\n", "f(a, k=1, c=3)\n", "f(b, k=1, c=3)\n"),
    (
        "from m import a, z\n",
        "from k import x\nfrom m import a, b, z\n",
        "import re\nfrom m import a, b, z\n",
        "from k import x\nimport re\nfrom m import a, b, z\n",
    ),
    ("x = [1]\n", "x = [9, 2]\n", "x = [1, 3]\n", None),
    ("a = 1\nb = 1\n", "a = 2\nb = 1\n", "a = 1\nb = 2\n", None),
    ("a = 1\nb = 1\n", "b = 1\n", "a = 1\nc = 1\nb = 1\n", None),
    ("f(a)\n", "# f(a)\n", "f(a, b=1)\n", None),
    ("f('a b')\n", "f('a  b', x=1)\n", "f('a   b', y=1)\n", None),
    ("a()\nb()\n", "if x:\n    a()\n    b()\n", "a()\nb()\nc = 1\n", None),
]


def resolved(folder, path, *versions):
    """What becomes of our version, the base and theirs, which git cannot merge."""
    files = [folder / name for name in ("ours", "base", "theirs")]
    for file, text in zip(files, versions, strict=True):
        file.write_bytes(text.encode())
    command = ["git", "merge-file", "-p", "--diff3", f"--marker-size={MARKER_SIZE}", *files]
    merged = subprocess.run(command, capture_output=True, check=False)
    assert merged.returncode > 0
    kept = keep_both(path, merged.stdout)
    return kept and kept.decode()


def with_additions(folder, path, template, ours, theirs):
    return resolved(folder, path, *(template.replace("@", each) for each in (ours, "", theirs)))


@pytest.mark.parametrize("row", KEPT)
def test_both_additions_are_kept(tmp_path, row):
    _, template, ours, theirs, *result = row
    expected = template.replace("@", result[0] if result else ours + theirs)
    assert with_additions(tmp_path, *row[:4]) == expected


@pytest.mark.parametrize("row", REFUSED)
def test_additions_that_bear_on_each_other_stay_a_conflict(tmp_path, row):
    assert with_additions(tmp_path, *row) is None


@pytest.mark.parametrize(("base", "ours", "theirs", "result"), BESIDE_A_CHANGE)
def test_an_addition_is_kept_beside_a_change_that_does_not_touch_it(
    tmp_path, base, ours, theirs, result
):
    assert resolved(tmp_path, "a.py", ours, base, theirs) == result


def test_the_json_grammar_does_not_take_the_place_of_pythons_module(tmp_path):
    assert with_additions(tmp_path, "a.json", "[1@]\n", ", 2", ", 3") == "[1, 2, 3]\n"
    assert sys.modules["json"] is json


def test_whatever_is_kept_holds_all_that_each_side_wrote():
    chance = random.Random(0)
    texts = [text for row in KEPT + REFUSED for text in row[2:4]]
    opening, middle, divider, closing = (f"{mark * MARKER_SIZE}\n" for mark in "<|=>")
    kept = 0

    def lines(text):
        return {line.rstrip() for line in text.splitlines()} - {""}

    for _ in range(1500):
        path = chance.choice(KEPT)[0]
        ours, theirs = (chance.choice(texts).rstrip("\n") + "\n" for _ in range(2))
        marked = f"{opening}{ours}{middle}{divider}{theirs}{closing}"
        if result := keep_both(path, marked.encode()):
            kept += 1
            assert lines(result.decode()) == lines(ours + theirs)
    assert kept > 50


def test_a_weave_has_every_word_that_a_side_added_and_none_that_it_removed():
    chance = random.Random(0)
    glue = [" ", ", ", "(", ")", ",\n)", "\n", "\n    ", "\r\n", " = ", "\n\n"]

    def words(text):
        return Counter(re.findall(rb"\w+", text))

    def edited(parts, mark):
        parts = list(parts)
        for number in range(chance.randint(1, 2)):
            at = chance.randint(0, len(parts))
            new = [f"{mark}{number}{chance.choice(glue)}"]
            parts[at : at + (chance.random() < 0.3)] = new
        return f"{''.join(parts)}\n".encode()

    woven = 0
    for _ in range(1000):
        parts = [f"base{n}{chance.choice(glue)}" for n in range(chance.randint(0, 6))]
        ours, base, theirs = edited(parts, "a"), f"{''.join(parts)}\n".encode(), edited(parts, "b")
        for way in ways_to_weave(ours, base, theirs):
            woven += 1
            assert words(way.text) == words(ours) + words(theirs) - words(base)
    assert woven > 500
