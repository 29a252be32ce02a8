"""Globs, their overlap and the intent's validator, on any input."""

import itertools
import json
import re
from contextlib import suppress

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from pathspec.patterns.gitignore.spec import GitIgnoreSpecPattern

from repotector.base.errors import RepotectorError
from repotector.base.packing import pack
from repotector.intent.glob_syntax import to_regex
from repotector.intent.globs import Globs
from repotector.intent.validation import json_schema, validate
from tests.support.globs import overlap

seeded = settings(max_examples=120, derandomize=True, deadline=None, database=None)


def joined(pieces, most, separator=""):
    return st.lists(pieces, min_size=1, max_size=most).map(separator.join)


NAMES = ["".join(each) for size in (1, 2, 3, 4) for each in itertools.product("ab", repeat=size)]
PATHS = [*NAMES, *(f"{folder}/{name}" for folder in ("a", "ba", "a/b") for name in NAMES)]
NAME_GLOBS = joined(st.sampled_from(["a", "b", "*", "*", "?", "[a-b]", "[b-c]"]), 6)
NOISE = joined(st.sampled_from([*"ab/*?[]!^-{},\\. #\n(\0", "**", "é", "\ud800"]), 8)

SCHEMA = json_schema()
KEYS = sorted({key for each in (SCHEMA, *SCHEMA["$defs"].values()) for key in each["properties"]})
VALUES = st.recursive(
    NOISE | st.sampled_from([None, True, -1, 1, 10**30, 0.5, float("nan"), "warn"]),
    lambda inner: (
        st.lists(inner, max_size=2)
        | st.dictionaries(st.sampled_from(KEYS) | NOISE, inner, max_size=3)
    ),
    max_leaves=6,
)


@seeded
@given(joined(NAME_GLOBS | st.just("**"), 3, "/"))
def test_a_glob_matches_what_pathspec_does(glob):
    ours, theirs = Globs.of([glob]), GitIgnoreSpecPattern(glob)
    assert [p for p in PATHS if p in ours] == [p for p in PATHS if theirs.match_file(p)]


@seeded
@given(NOISE)
def test_any_text_is_a_glob_or_is_refused(glob):
    with suppress(ValueError):
        assert ("a/b" in Globs.of([glob])) in (True, False)


@seeded
@given(*[st.builds(str.__add__, st.sampled_from(["", "**/", "*/", "a/"]), NAME_GLOBS)] * 2)
def test_globs_that_share_a_path_overlap(one, other):
    shared = any(re.fullmatch(to_regex(one), p) and re.fullmatch(to_regex(other), p) for p in PATHS)
    assert overlap(one, other) == overlap(other, one)
    assert overlap(one, other) or not shared


def test_many_stars_do_not_stall():
    assert "a" * 200 not in Globs.of(["*a" * 40 + "*b", "*[a]" * 40 + "b"])


@seeded
@given(st.dictionaries(st.sampled_from(sorted(SCHEMA["properties"])), VALUES, max_size=2))
def test_any_intent_is_usable_or_is_refused_by_name(keys):
    try:
        data, rules = validate(json.dumps({"domain": "shop", **keys}).encode())
    except RepotectorError as error:
        assert "intent.json" in error.message and error.hint
    else:
        assert pack((data, rules)) and set(data) == set(SCHEMA["properties"])
        Globs(rule for each in rules.values() for rule in each)


@pytest.mark.parametrize(
    ("keys", "cause"),
    [
        ({"theirs": json.loads("[" * 60 + "]" * 60)}, "nested over 50 deep"),
        ({"scope": ["a" * 1001]}, "over 1,000 characters"),
        ({"scope": ["**/a/" * 5]}, "more than 4"),
        ({"scope": ["{a,b}" * 9]}, "more than 256"),
        ({"scope": ["{a,b}" * 8] * 50}, "over 10,000 globs"),
        ({"scope": ["[z-a]"]}, "malformed"),
    ],
)
def test_an_intent_past_a_limit_is_refused(keys, cause):
    with pytest.raises(RepotectorError, match=cause):
        validate(json.dumps({"domain": "shop", **keys}).encode())
