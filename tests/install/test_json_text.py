import json

import jsonc
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from repotector.install.clients import GEMINI
from repotector.install.json_text import JsonText

WORDS = st.sampled_from(["a", "é", "// no", "/* no */", 'say "]"', ",}", "x\\"])
VALUES = st.recursive(
    WORDS | st.integers(-5, 5) | st.none(),
    lambda inner: st.lists(inner, max_size=2) | st.dictionaries(WORDS, inner, max_size=2),
    max_leaves=4,
)
HOOKS = st.fixed_dictionaries({}, optional={"BeforeTool": st.lists(VALUES, max_size=2)})
SETTINGS = st.fixed_dictionaries(
    {},
    optional={
        "hooks": HOOKS,
        "mcpServers": st.dictionaries(WORDS, VALUES, max_size=2),
        "a": VALUES,
    },
)
GAPS = st.sampled_from(["", " ", "\n", "\n\t", "\n    ", " // note,\n  ", "/* ] */"])


def spelt(draw, value):
    """JSON with any gap between any two tokens, and sometimes a last comma."""
    if not isinstance(value, dict | list):
        return json.dumps(value, ensure_ascii=False)
    if isinstance(value, dict):
        rows = [f"{json.dumps(k)}:{draw(GAPS)}{spelt(draw, v)}" for k, v in value.items()]
    else:
        rows = [spelt(draw, item) for item in value]
    inner = ",".join(draw(GAPS) + row + draw(GAPS) for row in rows)
    ends = "{}" if isinstance(value, dict) else "[]"
    return ends[0] + inner + "," * bool(rows and draw(st.booleans())) + draw(GAPS) + ends[1]


@settings(max_examples=200, derandomize=True, deadline=None, database=None)
@given(st.data(), SETTINGS, st.sampled_from(["", "\ufeff"]), st.sampled_from(["\n", "\r\n"]))
def test_removal_gives_back_the_bytes_of_any_layout(data, value, bom, newline):
    text = bom + (spelt(data.draw, value) + data.draw(GAPS)).replace("\n", newline)
    part = GEMINI.hook_settings()
    part = part._replace(entries=GEMINI.server.entries + part.entries)
    added = part.add(text)
    assert JsonText(added).value["mcpServers"]["repotector"]["command"] == "repotector"
    assert JsonText(added).value.get("a") == value.get("a")
    assert part.add(added) == added
    assert part.remove(added, part.empty_places(text)) == text


def test_an_addition_follows_the_layout_and_leaves_a_comment_on_its_line():
    text = '{\r\n\t"a": [1], // why\r\n\t"b": 2 // two\r\n}\r\n'
    edited = JsonText(text).append(("a",), 2).set(("c", "d"), True).text
    lines = ["{", '\t"a": [1, 2], // why', '\t"b": 2, // two', '\t"c": {', '\t\t"d": true', "\t}"]
    assert edited.split("\r\n") == [*lines, "}", ""]
    assert jsonc.loads(edited.replace("\r", "")) == {"a": [1, 2], "b": 2, "c": {"d": True}}


@pytest.mark.parametrize(
    ("text", "index", "left"),
    [
        ("[1, 2, 3]", 0, "[2, 3]"),
        ("[1, 2, 3]", 1, "[1, 3]"),
        ("[\n  1,\n  2\n]", 0, "[\n  2\n]"),
        ("[\n  1, // one\n  2, 3\n]", 1, "[\n  1, // one\n  3\n]"),
        ("[\n  1, // one\n  2]", 1, "[\n  1 // one\n  ]"),
    ],
)
def test_any_element_can_be_removed(text, index, left):
    assert JsonText(text).remove((index,)).text == left


@pytest.mark.parametrize("text", ["[,]", '{"a": 1,,}', '{"a" 1}', "{} x", "/* open"])
def test_what_is_not_json_is_refused(text):
    with pytest.raises(ValueError, match=r"line 1"):
        JsonText(text)
