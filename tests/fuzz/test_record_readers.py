"""No file crashes a reader, and any text that is recorded is read back as it was."""

import json
from contextlib import suppress

from hypothesis import given, settings
from hypothesis import strategies as st

from repotector.base.text import one_line
from repotector.checks.contract import parse_contract
from repotector.decisions.compiling import compile_index
from repotector.decisions.options.manifests import direct_dependencies
from repotector.decisions.options.plans import rulings_on
from repotector.decisions.readers.mati import read_mati
from repotector.decisions.readers.reading import read_records
from repotector.decisions.record import FormatError, Record
from repotector.decisions.writing import file_name, is_portable_name, render
from repotector.operations.decisions.entries import Entry
from tests.decisions.test_as_saved import CONTRACT, LAYOUT, OURS, SAMPLES

QUICK = settings(max_examples=100, derandomize=True, deadline=None, database=None)
PIECES = (
    *(
        "\n",
        "\r",
        " ",
        "\t",
        "---\n",
        "## ",
        "### ",
        "- ",
        ": ",
        "**",
        "```",
        "<!--",
        "-->",
        "\\",
        "\x1b",
    ),
    *"[]{}()*!&?|>#'\",/.~`\u0130\u017f\u212a\xb2\u0663",
    *("../", '"\\0"', "null", "global", "scope: ", "paths: ", "rejected: ", "evidence: ", "date: "),
    *("format: ", "supersedes: ", "source_refs: ", "Status", "Option 2", "ADR-1", "31.02.2024"),
    *("Expect:\n", "- matches ", "- jsonpath $", "dependencies", " = ", "[project]\n"),
)
TEXT = st.lists(st.sampled_from(PIECES) | st.text(max_size=3), max_size=8).map("".join)
KEYS = st.sampled_from(
    "key payload rule title chosen id rejected option status tags created_at affected_files "
    "supersedes dependencies records ts".split()
)
JSON = st.recursive(
    st.none() | st.integers() | TEXT | st.just("gotcha:a"),
    lambda inner: st.lists(inner, max_size=3) | st.dictionaries(KEYS, inner, max_size=4),
    max_leaves=8,
)
EDITS = st.lists(st.tuples(st.integers(0, 400), st.integers(0, 20), TEXT), max_size=4)


def edited(text, edits):
    for place, length, insert in edits:
        start = place % (len(text) + 1)
        text = text[:start] + insert + text[start + length :]
    return text.encode("utf-8", "replace")


def serve(path, data):
    records, problems = read_records(path, LAYOUT.place_of(path), data)
    assert not (records and any(problem.is_fatal for problem in problems))
    index = compile_index(records, problems)
    index.covering("src/a.py")
    rulings_on(index, "use requests")
    for record in index.records():
        assert "\x1b" not in "".join(Entry(record).in_full())


@QUICK
@given(st.sampled_from(list(SAMPLES.values())), EDITS)
def test_any_markdown_gives_records_or_a_problem(sample, edits):
    serve(sample[0], edited(sample[1], edits))


@QUICK
@given(st.dictionaries(KEYS, JSON, max_size=5))
def test_any_json_gives_records_or_a_problem(entry):
    serve(".lema/decisions.jsonl", json.dumps({"title": "a", "chosen": "b", **entry}).encode())
    records, _ = read_mati("a.json", json.dumps([{"key": "gotcha:a", **entry}]).encode())
    assert all(record.rule for record in records)
    names = direct_dependencies("package.json", json.dumps(entry))
    assert all(isinstance(name, str) for name in names)


@QUICK
@given(EDITS)
def test_a_contract_without_flaws_has_something_to_run_and_to_assert(edits):
    with suppress(FormatError):
        contract = parse_contract("a.md", "", edited(CONTRACT, edits))
        assert contract.flaws or (
            contract.checks and all(c.action and c.expects for c in contract.checks)
        )


@QUICK
@given(
    st.sampled_from("pyproject.toml setup.py setup.cfg requirements.txt go.mod pom.xml".split()),
    EDITS,
)
def test_any_manifest_gives_names(name, edits):
    text = edited('[project]\ndependencies = ["a>=1"]\n[packages]\nb = {package = 1}\n', edits)
    assert all(isinstance(each, str) for each in direct_dependencies(name, text.decode()))


@QUICK
@given(
    st.lists(TEXT.map(lambda text: one_line(one_line(text))).filter(bool), min_size=4, max_size=4)
)
def test_a_record_is_read_back_as_it_was_written(texts):
    rule, reason, option, keyword = texts
    # Curly quotes around a whole field are taken for an editor's, and dropped.
    option, keyword = (each.lstrip("\u201c\u201e\u2018 ") or "a" for each in (option, keyword))
    written = Record(
        "a", OURS, rule=rule, reason=reason, rejected=((option, reason, ()),), keywords=(keyword,)
    )
    content = render(written)
    (read,), problems = read_records(OURS, LAYOUT.place_of(OURS), content.encode())
    assert problems == []
    assert (read.rule, read.reason, read.rejected, read.keywords) == (
        rule,
        reason,
        written.rejected,
        written.keywords,
    )
    assert is_portable_name(file_name(rule, content))
