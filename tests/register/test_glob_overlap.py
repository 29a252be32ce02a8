"""The rules of exact globs, on which it rests whether two claims are in each other's way."""

import re
from unittest.mock import patch

import pytest

from repotector.intent import overlap as walk
from repotector.intent.glob_syntax import (
    bracket_readings,
    escape,
    is_well_formed,
    plain_start,
    to_regex,
)
from repotector.intent.overlap import overlapping
from tests.support.globs import overlap

LAST = "\U0010ffff"


@pytest.mark.parametrize(
    ("glob", "matched", "unmatched"),
    [
        ("a.py", "a.py", "axpy a.pyc b/a.py"),
        ("a?c", "abc a?c", "ac abbc a/c"),
        ("*", "a .a", "a/b"),
        ("a*b*c*d", "abcd axbxcxd abcbcd", "acbd abd acd abcdx ab/cd"),
        ("a*b*c", "abc abbcc", "ac abcb"),
        ("a**b", "ab axb", "a/b"),
        ("*/a", "x/a", "a x/y/a"),
        ("!/a", "!/a", "a x/a"),
        ("a/**/b", "a/b a/x/b a/x/y/b", "a/xb b x/b x/y/b"),
        ("[a-c]", "a b c", "d - [ ]"),
        ("[ac]", "a c", "b [ ]"),
        ("[!a-c]", "d ! ^", "a b c /"),
        ("[^a]", "b ^", "a"),
        ("[a!]", "a !", "b"),
        ("[c-a]", "c", "a b"),
        ("[]a]", "] a", "b"),
        ("[!]]", "a", "]"),
        ("[a-]", "a -", "b"),
        ("a[.-0]b", "a.b a0b", "a/b"),
        ("a[b", "a[b", "ab"),
        (r"\*\?\[a]", "*?[a]", "x?[a] *x[a] *?a"),
        (r"a\b", "ab", r"a\b"),
        (r"\A\[", "A[", "A a["),
    ],
)
def test_a_glob_matches_whole_paths_and_overlaps_just_those(glob, matched, unmatched):
    paths = f"{matched} {unmatched}".split()
    assert [path for path in paths if re.fullmatch(to_regex(glob), path)] == matched.split()
    assert [path for path in paths if overlap(glob, escape(path))] == matched.split()
    assert [path for path in paths if overlap(escape(path), glob)] == matched.split()


@pytest.mark.parametrize(
    ("one", "other", "can_meet"),
    [
        ("a*", "*b", True),
        ("a*x", "*y", False),
        ("*a*", "*b*", True),
        ("??", "?", False),
        ("*???", "??", False),
        ("a/**/z", "**/m/*", True),
        ("**/a/b", "**/b/b", False),
        ("**/a", "*/a", True),
        ("*/a", "*/a/b", False),
        ("*/ab", "*/ab", True),
        ("*/ab", "*/ba", False),
        ("*é", "*é", True),
        ("*字", "*字", True),
        (r"\a", "*a", True),
        ("[a-m]", "[m-z]", True),
        ("[a-m]", "[n-z]", False),
        ("[a]", "?", True),
        # The only character that both allow is named by neither.
        ("[!a-bd-e]", "[a-e]", True),
        ("[!a-e]", "[a-e]", False),
        ("[!\x02-z]", f"[!{{-{LAST}]", True),
        ("[!\x01-z]", f"[!{{-{LAST}]", False),
        (f"[!\x01-{chr(0x10FFFE)}]", "?", True),
        (f"[!\x01-z|-{LAST}]", "?", True),
        # No name holds a slash.
        ("[.-0]", "[!.0]", False),
        # A set that holds nothing meets neither a star nor itself.
        (f"[!\x01-{LAST}]", "*", False),
        (f"[^\x01-{LAST}]", "*", False),
        (f"[^0-{LAST}\x01-.]", "*", False),
        (f"[!\x01-{LAST}]", f"[!\x01-{LAST}]", False),
        (f"[^0-{LAST}\x01-.]", f"[^0-{LAST}\x01-.]", False),
    ],
)
def test_two_globs_overlap_if_one_path_could_match_both(one, other, can_meet):
    assert overlap(one, other) is overlap(other, one) is can_meet


@pytest.mark.parametrize("glob", ["a/b", "a/b*c", "a/b?c", "a/b[cd]", r"a/b\c", "a/b?*"])
def test_the_plain_start_ends_at_the_first_special_character(glob):
    assert plain_start(glob) == "a/b"


def test_a_long_path_of_many_folders_overlaps_itself():
    assert overlap("*/" * 300 + "a", "x/" * 300 + "a")


@pytest.mark.parametrize(
    "glob", ["a", "z-a", "[ac]", "[a-c]", "[a-a]", "[z-]", "[-A]", r"\[a", "[a]z-a"]
)
def test_a_glob_with_closed_sets_and_forward_ranges_is_well_formed(glob):
    assert is_well_formed(glob)


@pytest.mark.parametrize("glob", ["a[b", "a\\", "[c-a]", "x[!c-a]", "[a-c][ac-b]"])
def test_an_open_set_a_last_backslash_or_a_backward_range_is_not_well_formed(glob):
    assert not is_well_formed(glob)


@pytest.mark.parametrize(
    ("glob", "readings"),
    [
        ("src/*.py", ["src/*.py"]),
        ("v[0-9]/*", ["v[0-9]/*"]),
        ("[Rr]/*", [r"\[Rr]/*", "[Rr]/*"]),
        ("app/[id]/*", [r"app/\[id]/*"]),
        ("[[...slug]]", [r"\[\[...slug]]"]),
        ("post-[id].tsx", [r"post-\[id].tsx", "post-[id].tsx"]),
    ],
)
def test_brackets_are_read_as_a_name_or_a_set_or_both(glob, readings):
    assert bracket_readings(glob) == readings


@pytest.mark.parametrize(
    ("globs", "others", "found"),
    [
        ("a/* a/b* a/bc a/d", "a/bc", "a/* a/b* a/bc"),
        ("a ab abc b", "a*", "a ab abc"),
        ("*a *b *c", "xa xb", "*a *b"),
        ("**/a **/b x/**/a", "x/y/a y/b", "**/a **/b x/**/a"),
        ("a*z b*z c*z d*z e*z", "a?z abz acz c*", "a*z c*z"),
        ("ax bx dx", "a* aa ab b* ba c", "ax bx"),
    ],
)
def test_each_of_many_globs_is_found_though_they_share_a_start(globs, others, found):
    assert overlapping(globs.split(), others.split()) == set(found.split())


def calls_of(step, globs, others):
    """How often a comparison takes this step, which measures its cost without a clock."""
    with patch.object(walk, step, wraps=getattr(walk, step)) as counted:
        overlapping(globs, others)
    return counted.call_count


@pytest.mark.parametrize(("one", "other"), [("src/a/*", "src/b/*"), ("**/x/*.py", "**/x/*.md")])
def test_globs_that_start_or_end_differently_are_not_walked(one, other):
    assert calls_of("_next_pairs", [one], [other]) == 0


def test_a_glob_that_is_found_is_not_compared_with_the_rest():
    files = [f"a/{number}.py" for number in range(200)]
    assert calls_of("_next_pairs", ["**/*.py"], files) < 100


def test_plain_characters_are_looked_up_and_not_tried_in_pairs():
    names = ["0/A.py", "z/a[", r"z/\*"]
    assert calls_of("_places_within", names, names) == 0
