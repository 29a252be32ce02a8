"""Whatever a file holds, our part goes in once and comes out again, or the file is refused."""

import json
import tomllib

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from repotector.install.clients import CLAUDE, CODEX, CURSOR, GEMINI
from repotector.install.hook_scripts import Script
from repotector.install.instructions import AGENTS
from repotector.install.lefthook import Lefthook
from repotector.install.parts import HASH, MARKDOWN, Block, Page

seeded = settings(max_examples=120, derandomize=True, deadline=None, database=None)

SPACE = ["\n", "\n", "\r\n", "\r", " ", "\t", "\x85", "\u2028"]
PROSE = [*SPACE, "# Rules", "é", "\udce9", "---", "a: b", "`", "#!/bin/sh", ". ./_/husky.sh"]
MARKERS = [MARKDOWN.begin, MARKDOWN.end, HASH.begin, HASH.end]
TOML = ["\n", "\r\n", "[mcp_servers]\n", "[mcp_servers.db]\n", "a = 1", "# é", 'b = """\n"""', " "]
YAML = [*SPACE, "pre-commit:\n", "  commands:\n", "    a: {run: b}\n", "# é", "x: |\n  y", "---\n"]
JSON = [*'{}[],: \n"', '"hooks"', '"Stop"', '"mcpServers"', "null", "1", "//", "/*", "*/", "\\"]
PAGE = Page("rule.mdc", "name: ours", "body")
PARTS = {
    "markdown": (AGENTS, PROSE),
    "gitignore": (Block(".gitignore", "/atlas.json", HASH), PROSE),
    "script": (Script("pre-commit"), PROSE),
    "toml": (CODEX.server, TOML),
    "lefthook": (Lefthook("lefthook.yml"), YAML),
    "jsonc": (GEMINI.hook_settings(), JSON),
}
KEYS = st.sampled_from("hooks Stop stop command permissions allow mcpServers repotector".split())
SHAPES = st.recursive(
    st.sampled_from([None, 1, "", "x"]),
    lambda inner: st.lists(inner, max_size=2) | st.dictionaries(KEYS, inner, max_size=3),
)


def texts(pieces):
    body = st.lists(st.sampled_from(pieces), max_size=8).map("".join)
    return st.builds(str.__add__, st.sampled_from(["", "\ufeff"]), body)


def added_or_none(part, text):
    try:
        return part.add(text)
    except ValueError:
        return None


@pytest.mark.parametrize("kind", PARTS)
@seeded
@given(data=st.data())
def test_adding_and_removing_gives_the_bytes_back(kind, data):
    part, pieces = PARTS[kind]
    text = data.draw(texts(pieces))
    if (added := added_or_none(part, text)) is not None:
        assert "repotector" in added.lower()
        assert part.add(added) == added
        assert part.remove(added, part.empty_places(text)) == text
        if kind == "toml":
            assert tomllib.loads(added.removeprefix("\ufeff"))["mcp_servers"]["repotector"]


@seeded
@given(st.sampled_from([AGENTS, PAGE, Script("hook")]), texts(PROSE + MARKERS * 2))
def test_stray_markers_never_cost_what_stands_outside_them(part, text):
    text = f"{text}\nmine"
    if (added := added_or_none(part, text)) is not None:
        assert part.add(added) == added
        assert part.remove(added, {}).endswith("mine")


@seeded
@given(
    st.sampled_from([CLAUDE.hook_settings(), CURSOR.hook_settings(), CURSOR.server]),
    st.dictionaries(KEYS, SHAPES, max_size=3),
)
def test_settings_of_any_shape_come_back(part, value):
    text = json.dumps(value)
    if (added := added_or_none(part, text)) is not None:
        assert part.add(added) == added
        assert part.remove(added, part.empty_places(text)) == text


BOMB = "a0: &a0 [x]\n" + "".join(f"a{n + 1}: &a{n + 1} [*a{n}, *a{n}]\n" for n in range(60))


@pytest.mark.parametrize(
    ("kind", "text", "cause"),
    [
        ("jsonc", '"' + '\\"' * 500_000, "not valid JSON"),
        ("jsonc", "/* " * 300_000, "not valid JSON"),
        ("jsonc", "[" * 1_000_000, "nested too deeply"),
        ("markdown", f"{AGENTS.snippet}\n" * 2000, "over 20 copies"),
        ("markdown", MARKDOWN.begin + " " * 1_000_000 + "\rx\n" + MARKDOWN.end, "do not pair up"),
        ("toml", "a." * 500_000 + "a = 1", "over 200 dots"),
        ("lefthook", BOMB, "over 100,000"),
        ("lefthook", "a: &a [*a]\n", "aliases"),
    ],
    ids=lambda value: value[:12],
)
def test_the_worst_shapes_are_refused(kind, text, cause):
    with pytest.raises(ValueError, match=cause):
        PARTS[kind][0].add(text)


def test_front_matter_full_of_colons_does_not_stall():
    theirs = "---\n" + "a:b:c:d\n" * 100 + "mine\n"
    assert PAGE.remove(PAGE.add(theirs), {}) == theirs
