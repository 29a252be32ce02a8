"""Files give the same result however people save and spell them."""

import re

import pytest

from repotector.checks.contract import parse_contract
from repotector.decisions.layout import Layout
from repotector.decisions.readers.dates import iso_date
from repotector.decisions.readers.reading import read_records
from repotector.decisions.readers.statuses import status_of
from tests.decisions.records import DECISIONS, gotcha, is_closed, listed, no_requests
from tests.support.hooks import Agent

LAYOUT = Layout.of({"root": ".repotector", "adrFolders": []}, lambda name: None)
OURS, ADR = f"{DECISIONS}/a.md", "docs/adr/0001-a.md"
SAMPLES = {
    "ours": (
        OURS,
        '---\ntype: Metatron Decision\nscope: "src/café"\nseverity: high\ndate: 2024-03-02\n'
        "rejected:\n  - option: requests\n    why: no async\n---\n\n"
        "## Pattern\n\nUse httpx.\n\n## Rationale\n\nOne client.\n",
    ),
    "madr": (
        ADR,
        "---\nstatus: proposed\ndate: 2024-03-02\n---\n# Dates\n\n## Context\n\nIt is late.\n\n"
        "## Considered Options\n\n- Moment.js\n- date-fns\n\n## Decision Outcome\n\n"
        'Chosen option: "date-fns", because it is small.\n\n'
        "## Pros and Cons of the Options\n\n### Moment.js\n\n- Bad, because it is mutable\n",
    ),
    "nygard": (
        ADR,
        "# 1. Store\n\nDate: 2024-03-02\n\n## Status\n\nRejected\n\n## Decision\n\n"
        "We will use Postgres.\n\n## Alternatives\n\n- MongoDB: no joins\n",
    ),
    "context": ("context.md", "# Shop\n\n## Constraints\n\n- Stay offline.\n"),
    "openspec": ("openspec/specs/a/spec.md", "# Auth\n\n## Requirements\n\nIt SHALL hash.\n"),
}
CONTRACT = (
    "---\ntype: Metatron Verification\nscope: src\n---\n\n## Setup\n\n    true\n\n## Checks\n\n"
    '### Adds up\n\nAction:\n\n    echo 3\n\nExpect:\n\n- exit 0\n- contains "3"\n'
)


def replacing(pattern, replacement):
    return lambda text: re.sub(pattern, replacement, text, flags=re.MULTILINE)


WAYS = {
    "bom and crlf": lambda text: "\ufeff" + text.replace("\n", "\r\n"),
    "cr": replacing("\n", "\r"),
    "trailing blanks": replacing(r"(?<![3e])$", " \t"),
    "tabs": replacing(r"^  (?=-| )", "\t"),
    "tab after the mark": replacing(r"^(#+|-|\w+:) ", "\\1\t"),
    "non-breaking spaces": replacing(" ", "\xa0"),
    "curly quotes": replacing(r'"(.*?)"', "\u201c\\1\u201d"),
    "setext headings": replacing(r"^## (.*)", r"\1\n------"),
    "bold headings": replacing(r"^#+ (.*)", r"**\1**"),
    "bold headings with colons": replacing(r"^## (.*)\n", r"**\1:**"),
    "no space in headings": replacing(r"^## ", "##"),
    "deeper headings": replacing(r"^##", "###"),
    "closed headings": replacing(r"^## .*", r"\g<0> ##"),
    "numbered headings": replacing(r"^## ", "## 2.1 "),
    "emoji in headings": replacing(r"^## (.*)", "## \U0001f4dd \\1 \u2705"),
    "upper-case headings": replacing(r"^## .*", lambda found: found[0].upper()),
    "upper-case keys": replacing(r"^[ -]*[a-z]+:", lambda found: found[0].upper()),
    "decorated values": replacing(r"(high|proposed|Rejected)$", "\U0001f7e1 \\1 (2024-03-05)"),
    "other bullets": replacing(r"^- ", "\u2022 "),
    "numbered lists": replacing(r"^- (?!Bad)", "1. "),
    "a date in words": replacing("2024-03-02", "2 March 2024"),
    "a comment first": lambda text: f"<!-- markdownlint-disable -->\n{text}",
}


def read(path, text):
    records, problems = read_records(path, LAYOUT.place_of(path), text.encode())
    return [record._replace(version="") for record in records], problems


@pytest.mark.parametrize("way", WAYS)
@pytest.mark.parametrize("sample", SAMPLES)
def test_a_record_reads_the_same(sample, way):
    path, text = SAMPLES[sample]
    records, problems = read(path, text)
    assert records and not problems
    assert read(path, WAYS[way](text)) == (records, [])


@pytest.mark.parametrize("way", WAYS)
def test_a_contract_reads_the_same(way):
    contract = parse_contract("a.md", "", WAYS[way](CONTRACT).encode())
    (check,) = contract.checks
    assert (contract.flaws, contract.setup.strip(), check.action.strip()) == ((), "true", "echo 3")
    assert [(each.form, each.value) for each in check.expects] == [("exit", "0"), ("contains", "3")]


def test_no_part_of_a_contract_is_passed_over():
    (check,) = parse_contract("a.md", "", f"{CONTRACT}stderr contains x\n".encode()).checks
    assert len(check.expects) == 3
    stray = f"{CONTRACT}\n## Second\nAction:\n\n    false\n\nExpect:\n- exit 0\n"
    assert "is not under" in parse_contract("a.md", "", stray.encode()).flaws[0]


@pytest.mark.parametrize(
    ("lines", "field", "value"),
    [
        ("title: HTTP: one client", "title", "HTTP: one client"),
        ('title: "Fast" isn\'t free', "title", '"Fast" isn\'t free'),
        ("title: [HTTP] one client", "title", "[HTTP] one client"),
        ("title: no", "title", "no"),
        ("keywords: [1.10, off, 012]", "keywords", ("1.10", "off", "012")),
        ("author: @ann", "author", "@ann"),
        ("scope: **/*.py  # all of it", "scope", ("**/*.py",)),
        ("paths:\n- src\n- !src/gen", "scope", ("src", "!src/gen")),
        ("scope: src\\http, {a,b}/c", "scope", ("src/http", "{a,b}/c")),
        ("On Read: Yes", "on_read", True),
        ("rejected: a\nrejected: [b]", "rejected", (("a", "", ()), ("b", "", ()))),
        ("status: \u26d4 Deprecated since 2024", "status", "retired"),
    ],
)
def test_yaml_holds_no_surprises(lines, field, value):
    (record,), problems = read(OURS, f"---\ntype: metatron-decision\n{lines}\n---\n## Rule\nAa.\n")
    assert (getattr(record, field), problems) == (value, [])


@pytest.mark.parametrize(
    ("written", "status"),
    [
        ("\u2705 ACCEPTED", "confirmed"),
        (":white_check_mark: Accepted", "confirmed"),
        ("2 March 2024: accepted", "confirmed"),
        ("Decided", "confirmed"),
        ("Accepted. It replaces the deprecated queue.", "confirmed"),
        ("Accepted (partly superseded)", "confirmed"),
        ("- 2023-01-05 Proposed\n- 2024-03-02 Accepted", "confirmed"),
        ("~~Proposed~~ Accepted", "confirmed"),
        ("Proposed \u2192 Accepted", "confirmed"),
        ("- [ ] Proposed\n- [x] Accepted\n- [ ] Superseded", "confirmed"),
        ("- [ ] Accepted\n- [ ] Rejected", "candidate"),
        ("[Proposed](https://example.invalid/pull/1)", "candidate"),
        ("Proposed (accepted by one team)", "candidate"),
        ("Not accepted", "candidate"),
        ("\u63d0\u6848", "candidate"),
        ("\u274c Declined on 2024-03-02", "rejected"),
        ("Accepted, but later deprecated", "retired"),
        ("Accepted 2020, superseded 2024", "superseded"),
    ],
)
def test_an_adrs_status(written, status):
    assert status_of(written) == status


@pytest.mark.parametrize(
    "lines", ["## Status: Proposed", "**Status**\n\nProposed", "> \U0001f6a6 **Status:** Proposed"]
)
def test_a_status_is_found_wherever_it_stands(lines):
    (record,), _ = read(ADR, f"# A\n\n{lines}\n\n## Decision\n\nWe will.\n")
    assert record.status == "candidate"


@pytest.mark.parametrize(
    "written",
    [
        *("2 March 2024", "March 2, 2024", "Sat, Mar. 2nd 2024", "02-MAR-2024", "2024/03/02"),
        *("02.03.2024", "2.3.2024", "2024-3-2", "20240302", "2024-03-02T23:59:00+01:00"),
        "2024-03-02, revised 1 May 2024",
    ],
)
def test_a_date_in_any_spelling(written):
    assert iso_date(written) == "2024-03-02"


def test_an_ambiguous_date_is_kept_as_written_and_pointed_out(repo):
    assert (iso_date("13/02/2024"), iso_date("02/13/2024")) == ("2024-02-13", "2024-02-13")
    repo.write({OURS: no_requests().replace("2026-03-01", "01/02/2024")})
    assert "rejected on 01/02/2024" in repo.run("decisions", "check", "requests", status=1).stdout
    assert '"01/02/2024" is ambiguous' in repo.run("decisions", "lint").stdout


def test_records_under_other_names_reach_the_list_the_hook_and_the_gate(repo):
    files = {
        f"{DECISIONS}/Cafe\u0301 \u8a2d\u8a08.Md": b"\xef\xbb\xbf"
        + WAYS["bold headings"](no_requests()).encode(),
        f"lib/{DECISIONS}/ORDER.MARKDOWN": gotcha("db.py"),
        "docs/ADRs/0001-store.MD": SAMPLES["nygard"][1].replace("Rejected", "\u2705 Accepted"),
    }
    repo.commit({**files, "lib/db.py": ""}).guard()
    assert len(listed(repo)) == 3 and is_closed(repo, "keep it in MongoDB")
    assert "Use httpx." in repo.run("decisions", "show", "caf\xe9 \u8a2d\u8a08").stdout
    agent = Agent(repo)
    assert agent.write("a.py", "import requests\n").decision == "deny"
    assert "Keep the columns" in agent.write("lib/db.py", "x = 1\n").text
    repo.write({"requirements.txt": "requests==2\r\n".encode("utf-16")}).git("add", "-A")
    assert "CLOSED: depends on requests" in repo.run("gates", "--staged", status=1).stdout
