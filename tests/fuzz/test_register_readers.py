"""The readers of visit notes, register exports and damaged register files."""

import hashlib
import json
import sqlite3
from contextlib import closing, suppress

import pytest
from hypothesis import HealthCheck, given, settings
from hypothesis import strategies as st

from repotector.base.errors import RepotectorError
from repotector.intent.zones import Zone
from repotector.operations.register.transfer import parse_export
from repotector.register.claims import Claim, clashing
from repotector.register.salvage import stored_rows
from repotector.visits.briefing import Briefing
from repotector.visits.journal_view import details
from repotector.visits.notes import parse_note, read_note, write_note
from tests.support.globs import zones_overlap
from tests.support.visits import Visitor

seeded = settings(
    derandomize=True, deadline=None, database=None, suppress_health_check=list(HealthCheck)
)
VISIT, AT = "a" * 12, "2026-01-02T03:04:05.000Z"
PIECES = ["---\n", "who: ", "at: ", "filesTouched:", "\n", " ", "- ", "&a ", "*a", "!!x ", "? "]
PIECES += [*"[]{},:\"'\\|>#\0\ufeff\x85", "ada", "\\ud800", "...\n", "%YAML 2.0\n"]
values = st.recursive(
    st.none() | st.booleans() | st.integers() | st.text(max_size=5),
    lambda inner: st.lists(inner, max_size=3) | st.dictionaries(st.text(max_size=5), inner),
    max_leaves=4,
)


@seeded
@given(st.lists(st.sampled_from(PIECES), max_size=20).map("".join), st.text())
def test_any_note_is_read_or_refused(head, summary):
    with suppress(ValueError):
        briefing = parse_note(f"---\n{head}\n---\n{summary}", VISIT, AT)
        assert briefing.at == AT and "\n" not in briefing.byline() + "".join(details(briefing, 5))


@seeded
@given(st.lists(st.text(st.characters(categories=["L", "N", "P", "S"]), min_size=1), max_size=5))
def test_a_note_reads_back_whatever_its_files_are_called(tmp_path, touched):
    written = Briefing(VISIT, AT, "ada", summary="One\n---\nTwo", touched=touched)
    assert read_note(str(tmp_path), VISIT, write_note(str(tmp_path), written)) == written


@pytest.mark.parametrize(
    ("head", "cause"),
    [
        pytest.param("a: " + "{a: " * 200_000, "nested too deeply", id="deep"),
        pytest.param("a: &a [x]\nb: [*a, *a]", "alias", id="alias"),
        pytest.param("<<<<<<< HEAD\nwho: a\n=======\nwho: b\n>>>>>>> b", "conflict", id="merge"),
    ],
)
def test_a_refused_note_names_the_cause(head, cause):
    with pytest.raises(ValueError, match=cause):
        parse_note(f"---\n{head}\n---\n", VISIT, AT)


def test_any_export_is_refused_or_has_rows_of_the_right_kind(repo):
    ada = Visitor(repo.commit({"a.py": ""}), "ada")
    ada.run("mission", "Goal", "--acceptance", "done", "--claim", "a.py")
    ada.run("depart", "--summary", "Done")
    whole = repo.run("register", "--export").stdout
    header, *rows = map(json.loads, whole.splitlines())
    with pytest.raises(RepotectorError, match="conflict markers"):
        parse_export(f"<<<<<<< HEAD\n{whole}=======\n>>>>>>> b\n".encode(), "it", "")

    @seeded
    @given(st.sampled_from(rows), st.data(), values | values.map(json.dumps))
    def check(row, data, value):
        column = data.draw(st.sampled_from(sorted(row)))
        changed = [{**row, column: value}]
        checksum = hashlib.sha256(json.dumps(changed, sort_keys=True).encode()).hexdigest()
        source = "\n".join(map(json.dumps, [{**header, "sha256": checksum}, *changed])).encode()
        with suppress(RepotectorError):
            for taken in parse_export(source, "it", "")[row["table"]]:
                assert all(type(taken[name]) is type(row[name]) for name in taken)
        with pytest.raises(RepotectorError):
            parse_export(source[: data.draw(st.integers(0, len(source) - 1))], "it", "")

    check()


cells = st.integers(-(2**63), 2**63 - 1) | st.builds(str.__mul__, st.text(), st.integers(0, 900))


@settings(seeded, max_examples=40)
@given(st.lists(st.tuples(cells, cells), max_size=20), st.data())
def test_pages_give_what_sqlite_stored_and_survive_any_garbage(tmp_path, rows, data):
    with closing(sqlite3.connect(":memory:")) as database:
        database.executescript("CREATE TABLE t (a, b)")
        database.executemany("INSERT INTO t VALUES (?, ?)", rows)
        database.commit()
        image = bytearray(database.serialize())
    assert set(stored_rows(bytes(image), tmp_path)) == set(rows)
    for place in data.draw(st.lists(st.integers(0, len(image) - 1), max_size=30)):
        image[place] = data.draw(st.integers(0, 255))
    assert all(
        type(value) in (int, str) for row in stored_rows(bytes(image), tmp_path) for value in row
    )


names = st.lists(st.sampled_from(["a", "A", "b", "/", "*", "é", "e\u0301", "e"]), max_size=5)


@seeded
@given(st.lists(names.map("".join), min_size=2, max_size=8), st.booleans())
def test_the_shortcut_misses_no_clash(tmp_path, written, ignores_case):
    zones = [Zone.parse(f"./{name}", str(tmp_path)) for name in written]
    zones = [zone._replace(ignores_case=ignores_case) for zone in zones]
    ours, held = zones[::2], [Claim(None, zone, "", 0) for zone in zones[1::2]]
    assert clashing(held, ours) == [
        each for each in held if any(zones_overlap(each.zone, it) for it in ours)
    ]
