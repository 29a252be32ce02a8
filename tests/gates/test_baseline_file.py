"""What the baseline file holds, what it allows, and what is said when it cannot be read."""

import json

import pytest

from repotector.base.errors import RepotectorError
from repotector.gates.baseline import Baseline, DamagedBaselineError
from repotector.gates.finding import Size
from tests.gates.scripted import finding
from tests.support.keys import github_token

COMMIT = "0123456789abcdef" * 2 + "01234567"
LARGE = finding("b.py", "", size=(500, 9000))
BROKEN = finding("a.py", "tax")


def written(**fields):
    return json.dumps({"version": 1, "commit": COMMIT, "findings": [], **fields}).encode()


def sized(lines, code):
    return written(findings=[{"gate": "line-budget", "lines": lines, "code": code}])


def test_the_file_has_one_sorted_entry_a_line_and_reads_back_the_same():
    baseline = Baseline.of(COMMIT, [LARGE, BROKEN, finding("c.py", "", size=(401, 1))])
    assert baseline.render().decode().splitlines() == [
        "{",
        '  "version": 1,',
        f'  "commit": "{COMMIT}",',
        '  "findings": [',
        '    {"gate": "script", "rule": "rule", "path": "a.py", "subject": "tax"},',
        '    {"gate": "script", "rule": "rule", "path": "b.py", "lines": 500, "code": 9000},',
        '    {"gate": "script", "rule": "rule", "path": "c.py", "lines": 401, "code": 1}',
        "  ]",
        "}",
    ]
    assert Baseline.parse(baseline.render()) == baseline


def test_no_file_is_an_empty_baseline():
    assert Baseline.parse(None) == Baseline.parse(Baseline().render()) == Baseline(None, {})
    assert b'"findings": []' in Baseline().render()


def test_a_credential_in_a_name_is_not_copied_into_the_file():
    leaks = [finding(f"{github_token()}.py", ""), finding("a.py", github_token())]
    assert list(Baseline.of(COMMIT, [*leaks, BROKEN]).entries) == [BROKEN.identity]


def test_the_file_lists_thirty_thousand_findings_at_most_and_sizes_first(monkeypatch):
    monkeypatch.setattr("repotector.gates.baseline.find_secrets", lambda text: [])
    entries = Baseline.of(
        COMMIT, [*(finding("a.py", str(n)) for n in range(30_000)), LARGE]
    ).entries
    assert len(entries) == 30_000
    assert LARGE.identity in entries


@pytest.mark.parametrize(
    ("recorded", "now", "is_allowed"),
    [
        (None, None, True),
        (None, (500, 9000), True),
        ((500, 9000), None, True),
        ((500, 9000), (900, 8999), True),
        ((500, 9000), (900, 9000), True),
        ((500, 9000), (100, 9001), False),
    ],
)
def test_an_entry_allows_its_finding_up_to_the_recorded_amount_of_code(recorded, now, is_allowed):
    baseline = Baseline.of(COMMIT, [LARGE._replace(size=recorded)])
    assert baseline.allows(LARGE.identity, now) is is_allowed
    assert not baseline.allows(BROKEN.identity, now)


def test_one_baseline_goes_beyond_another_by_its_new_and_larger_entries():
    grown, new = LARGE._replace(size=(500, 9001)), finding("c.py", "rate")
    beyond = Baseline.of(COMMIT, [BROKEN, grown, new]).beyond(Baseline.of(None, [BROKEN, LARGE]))
    assert beyond == Baseline.of(COMMIT, [grown, new])


@pytest.mark.parametrize("commit", [None, COMMIT, "f" * 64])
def test_the_commit_may_be_absent_or_of_either_hash(commit):
    assert Baseline.parse(written(commit=commit)).commit == commit


@pytest.mark.parametrize("count", [0, 999_999_999])
def test_a_size_may_be_any_count_below_a_billion(count):
    assert Baseline.parse(sized(count, count)).entries == {
        ("line-budget", "", "", ""): Size(count, count)
    }


def test_the_node_tools_file_names_no_real_commit_and_lists_nothing():
    source = b'{"schema": "repotector.baseline/1", "files": {"a.py": 900}}'
    assert Baseline.parse(source) == Baseline("0" * 40, {})


@pytest.mark.parametrize("version", [2, 10])
def test_a_later_format_asks_for_an_upgrade_and_is_not_called_damaged(version):
    with pytest.raises(RepotectorError, match="a later Repotector") as caught:
        Baseline.parse(written(version=version))
    assert not isinstance(caught.value, DamagedBaselineError)


@pytest.mark.parametrize(
    ("source", "cause"),
    [
        (b" \n", "it is empty"),
        (b"<<<<<<< ours\n{}", "it holds a merge conflict"),
        (b"{\n<<<<<<< ours\n}", "it holds a merge conflict"),
        (b"{", "line 1 column 2"),
        (b"{}", "it has no 'version'"),
        (b'{"schema": "other"}', "it has no 'version'"),
        (b'{"schema": "repotector.baseline/2"}', "it has no 'version'"),
        (b"[]", "not laid out as a baseline"),
        (written(findings=[{"path": "a.py"}]), "it has no 'gate'"),
        (written(findings=[{"gate": 1}]), "not laid out as a baseline"),
        *((written(commit="a" * size), "not a full commit id") for size in (0, 39, 41, 63, 65)),
        (written(commit="g" * 40), "not a full commit id"),
        (sized(-1, 1), "not a count"),
        (sized(1, 10**9), "not a count"),
        (sized(1, 10**9 + 1), "not a count"),
        (sized(1, float("inf")), "not laid out as a baseline"),
    ],
)
def test_a_damaged_file_is_refused_with_its_cause(source, cause):
    with pytest.raises(DamagedBaselineError, match=cause):
        Baseline.parse(source)
