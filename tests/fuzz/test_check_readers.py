"""Whatever a test or a settings file holds, `weakened-checks` answers, and in good time."""

import random
import re

import pytest

from tests.gates.test_weakened_settings import CODE, EDITS
from tests.gates.test_weakened_tests import SUITES
from tests.support.weakening import findings

TEXTS = {path: text for path, (text, _) in SUITES.items()} | dict(EDITS.keys())
JUNK = (
    "",
    "(",
    ")",
    "[",
    "{",
    "}",
    '"',
    "'",
    ",",
    "=",
    "!",
    "not ",
    ".",
    "\n",
    "()",
    "[]",
    "1e999",
)


def garbled(text, chance):
    pieces = re.findall(r"\w+|\s+|.", text)
    for _ in range(chance.randint(1, 3)):
        pieces[chance.randrange(len(pieces))] = chance.choice((*JUNK, chance.choice(pieces)))
    return "".join(pieces)


@pytest.mark.parametrize("path", TEXTS)
def test_a_garbled_file_gets_findings_on_itself_or_none(repo, path):
    chance = random.Random(path)
    for _ in range(12):
        old, new = garbled(TEXTS[path], chance), garbled(TEXTS[path], chance)
        assert {each.path for each in findings(repo, CODE | {path: old}, {path: new})} <= {path}


@pytest.mark.parametrize(
    ("path", "text"),
    [
        ("tests/test_a.py", "def test_a():\n    assert " + "not (" * 3000 + "a" + ")" * 3000),
        ("tests/test_a.py", "def test_a():\n    assert " + " or ".join(["a == 1"] * 3000)),
        ("a.test.js", "it('a', () => {" + "f(() => {" * 1000 + "})" * 1001),
        ("a.test.js", "it('a', () => { expect(a)" + ".b()" * 3000 + "})"),
        ("a.test.js", "it" + ".each([])" * 500 + "x('a', () => {})"),
        ("src/lib.rs", "#[test]\n" * 3000),
        ("Makefile", "test:\n\t" + "$(a) -b " * 5000),
        ("pom.xml", "<a><plugin><configuration>" + "<b>" * 3000),
    ],
    ids=range(8),
)
def test_a_file_that_is_deep_or_long_is_read(repo, path, text):
    found = findings(repo, {path: text}, {path: text.replace("a", "c", 3) + "\n"})
    assert {each.path for each in found} <= {path}
