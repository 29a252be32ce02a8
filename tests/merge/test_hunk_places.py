"""Where a conflict's lines are said to be, when a side's file differs from the merged text."""

from types import SimpleNamespace

import pytest

from repotector.git.merge_tree import OURS, THEIRS, Clash, MergedTree
from repotector.git.snapshot import Change
from repotector.merge.conflicts import conflict_of
from repotector.merge.markers import AGREED, Run
from tests.support.keys import github_token, private_key

NAMES = ("alpha", "beta")


def lines(words):
    return [f"{word}\n".encode() for word in words]


def conflict(runs, clash, undo=({}, {})):
    """Each of the clash's stages is given as its lines."""
    merged = MergedTree("1111", "2222", "3333", [clash])
    marked = SimpleNamespace(merged=merged, runs=runs, lines_of=lambda entry: entry)
    return conflict_of(marked, clash, NAMES, undo)


def our_spans(merged, own):
    """Each character is a line. In `merged`, our side of each conflict stands between bars."""
    runs = []
    for index, part in enumerate(merged.split("|")):
        is_conflict = index % 2
        runs.append(Run(OURS if is_conflict else AGREED, lines(part)))
        runs += [Run(THEIRS, lines("??"))] * is_conflict
    clash = Clash("a", "contents", "", {OURS: lines(own), THEIRS: []})
    return [hunk.ours for hunk in conflict({"a": runs}, clash).hunks]


@pytest.mark.parametrize(
    ("merged", "own", "places"),
    [
        ("|X|", "X", [(1, 1)]),
        ("ab|XYZ|c", "abXYZc", [(3, 5)]),
        ("ab|XY|c", "123abXYc", [(6, 7)]),
        ("123ab|XYZW|c", "abXYZWc", [(3, 6)]),
        ("a|X|bc|YZ|d|W|", "1aXb22cYZdW", [(3, 3), (8, 9), (11, 11)]),
        # A side without lines is placed at the line after the gap.
        ("ab||cd", "123abcd", [(6, 6)]),
        ("||ab", "ab", [(1, 1)]),
        ("123ab||", "ab", [(3, 3)]),
        # A line that occurs twice is told apart by up to four lines on either side.
        ("a|X|b", "cXdaXb", [(5, 5)]),
        ("|X|b", "XcXb", [(3, 3)]),
        ("a|X|", "cXaX", [(4, 4)]),
        ("a...|X|", "b...Xa...X", [(10, 10)]),
        ("a....|X|", "b....Xa....X", [(6, 6)]),
        ("|X|...a", "X...bX...a", [(6, 6)]),
        ("|X|....a", "X....bX....a", [(1, 1)]),
        ("12345a|X|", "aX2345bX", [(8, 8)]),
        ("1234567a|X|", "aX......bX", [(2, 2)]),
        ("ab|X|", "X1bXab", [(4, 4)]),
        ("|X|ab", "Xa1X", [(1, 1)]),
        ("é|X|ü", "cXdéXü", [(5, 5)]),
        ("1a|X|", "X..Xa", [(4, 4)]),
        ("123|X|...a", "123X...b123X...a", [(12, 12)]),
        # With nothing to tell them apart, it has moved as far as the hunk before it.
        ("12345|X|", "X.X..X.X.X", [(6, 6)]),
        ("123456|X|", "X..X...X..X", [(8, 8)]),
        ("|Y|12345|X|", "...Y..X..X..X", [(4, 4), (10, 10)]),
        ("123|Y|45678|X|", "Y..X..X..X", [(1, 1), (7, 7)]),
        ("|Y|12345|X|", "...Y", [(4, 4), (10, 10)]),
        ("|Y|12345|X|", "...Y..X...X", [(4, 4), (11, 11)]),
        ("ab|X|", "", [(3, 3)]),
        # Of a line that is everywhere, only the 25 nearest on either side are tried.
        ("|X|a", "X" * 26 + "a", [(26, 26)]),
        ("|X|a", "X" * 27 + "a", [(1, 1)]),
        ("1" * 60 + "a|X|", "X" * 36 + "aX" + "X" * 60, [(38, 38)]),
        ("1" * 60 + "a|X|", "X" * 35 + "aX" + "X" * 60, [(62, 62)]),
        ("|Y|" + "1" * 60 + "|X|", "." * 45 + "Y" + "X" * 150, [(46, 46), (107, 107)]),
        ("1" * 99 + "|Y|" + "2" * 60 + "|X|", "Y" + "X" * 200, [(1, 1), (62, 62)]),
        # So the search goes by the hunk's rarest line.
        ("|XY|", "X" * 90 + "Y", [(90, 91)]),
    ],
)
def test_a_hunk_is_placed_where_it_best_fits_the_sides_own_file(merged, own, places):
    spans = our_spans(merged, own)
    assert [(span.start, span.end) for span in spans] == places
    assert ["".join(span.lines) for span in spans] == merged.split("|")[1::2]


def test_each_side_is_numbered_by_its_file_on_disk_whatever_its_line_ends():
    runs = [Run(AGREED, lines("a")), Run(OURS, lines("X")), Run(THEIRS, lines("YZ"))]
    runs += [Run(AGREED, lines("b")), Run(OURS, []), Run(THEIRS, lines("W"))]
    clash = Clash("a", "contents", "1111 and 2222", {OURS: lines("aXb"), THEIRS: lines("aYZbW")})
    on_disk = {"a": Change(None, [f"{line}\r\n".encode() for line in "12aYZbW"])}
    found = conflict({"a": runs}, clash, ({}, on_disk))
    assert found.message == "alpha and beta"
    assert found.hunks == [((2, ["X"]), (4, ["Y", "Z"])), ((4, []), (7, ["W"]))]


@pytest.mark.parametrize("dropped", [0, 1])
def test_a_hunk_in_the_middle_of_a_key_is_masked_and_later_lines_keep_their_place(dropped):
    key = private_key().splitlines()
    del key[5 : 5 + dropped]
    text = lines(["before", *key, f"a {github_token()} b", "after"])
    runs = [Run(AGREED, text[:3]), Run(OURS, text[3:]), Run(THEIRS, [])]
    (hunk,) = conflict({"a": runs}, Clash("a", "contents", "", {OURS: text, THEIRS: []})).hunks
    *masked, token, last = hunk.ours.lines
    assert masked[0].startswith("[redacted ")
    assert not any(line in "".join(masked) for line in key[1:-1])
    assert (token[:12], token[-3:], last) == ("a [redacted ", "] b", "after")


@pytest.mark.parametrize(
    ("path", "message"),
    [
        ("docs~1111", "deleted in 2222. Version 1111 of docs left in tree."),
        ("docs~2222", "deleted in 2222.; moving it to docs~2222 instead."),
    ],
)
def test_a_conflict_without_lines_names_no_file_that_git_set_aside(path, message):
    found = conflict({}, Clash(path, "file/directory", message, {}))
    assert found == ("docs", "file/directory", "deleted in beta.", [])
