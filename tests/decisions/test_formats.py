import json
from collections import defaultdict

import pytest

from tests.decisions.records import (
    CANDIDATE,
    DECISIONS,
    gotcha,
    is_closed,
    listed,
    no_requests,
    record,
)

MADR = """
    ---
    status: accepted
    date: 2025-04-01
    ---
    # Pick a date library

    ## Considered Options

    * [Moment.js](https://example.invalid/moment) - the old favourite
    * Use date-fns
    * Write our own helpers for every format

    ## Decision Outcome

    Chosen option: "date-fns", because it can be tree-shaken.

    ## Pros and Cons of the Options

    ### Moment.js

    * Good, because everyone knows it
    * Bad, because it is mutable

    ```
    ## Status
    Rejected
    ```
"""


def nygard(title, status, decision):
    return f"# {title}\n\nDate: 2020-01-02\n\n## Status\n\n{status}\n\n## Decision\n\n{decision}\n"


def test_madr_closes_what_was_considered_and_not_chosen(repo):
    repo.write({"docs/decisions/0001-dates.md": MADR, "docs/decisions/adr-template.md": MADR})
    (row,) = listed(repo).values()
    assert (row["status"], row["choice"], row["date"]) == ("confirmed", "date-fns", "2025-04-01")
    assert row["rejected"] == [
        {"option": "Moment.js", "why": "it is mutable"},
        {"option": "Write our own helpers for every format", "why": ""},
    ]
    assert is_closed(repo, "npm install moment")
    assert is_closed(repo, "I will write our own helper for every format")
    assert not is_closed(repo, "format it with date-fns in a moment")
    assert "read in place" in repo.run("decisions", "retire", "ADR-1", status=2).stderr


def test_madr_closes_nothing_if_the_choice_is_none_of_the_options(repo):
    repo.write({"docs/adr/0001-dates.md": MADR.replace('"date-fns", b', '"a blend", b')})
    assert listed(repo)["0001-dates"]["rejected"] == []


@pytest.mark.parametrize(
    ("options", "outcome", "choice", "closed"),
    [
        ("* [Nx]\n* *Lerna*", "* *Chosen Alternative: Nx*", "Nx", ["Lerna"]),
        ("* Nx\n* Lerna", "Chosen Alternative: B", "Lerna", ["Nx"]),
        ("* Nx\n* Lerna", "Option 2 was chosen for its speed.", "Lerna", ["Nx"]),
        ("* Nx\n* Lerna", "Chosen option: Option 3", "Option 3", []),
        ("* Option 0: Nx\n* Option 1: Lerna", "Chosen option: Option 1", "Lerna", ["Nx"]),
        ("* Nx\n* Lerna\n* Bazel", "Chosen options: Options 1 and 3", "Nx; Bazel", ["Lerna"]),
        ("Tools:\n\n* Nx\n* Lerna\n\nHosts:\n\n* Fly", "Chosen option: Nx", "Nx", ["Lerna"]),
        ("* Nx\n* Lerna", "We will not wait. We chose Nx.", "We chose Nx.", ["Lerna"]),
    ],
)
def test_an_adr_names_its_choice_in_many_ways(repo, options, outcome, choice, closed):
    adr = f"# Build\n\n## Considered Options\n\n{options}\n\n##\xa0Decision Outcome\n\n{outcome}\n"
    (row,) = listed(repo.write({"docs/adr/0001-build.md": adr})).values()
    assert (row["choice"], [each["option"] for each in row["rejected"]]) == (choice, closed)


@pytest.mark.parametrize(
    "table",
    [
        "| Date | Status |\n| -- | -- |\n| 2018-02-05 | Proposed |",
        "| Status | Proposed |\n| -- | -- |\n| Date | 2018-02-05 |",
    ],
)
def test_an_adrs_status_may_stand_in_a_table(repo, table):
    (row,) = listed(repo.write({"docs/adr/0001-a.md": f"# A\n\n{table}\n"})).values()
    assert (row["status"], row["date"]) == ("candidate", "2018-02-05")


def test_nygard_and_adr_tools_statuses_and_links(repo):
    adrs = {
        "0010-queue": (
            "10. Queue",
            "Superceded by [12. Bus](0012-bus.md)",
            "We will use RabbitMQ.",
        ),
        "0012-bus": (
            "12. Bus",
            "Accepted\n\nSupersedes [10. Queue](0010-queue.md)",
            "We will use NATS.",
        ),
        "0013-idea": ("13. Idea", "Proposed", "We will see."),
        "0014-no": ("14. No", "Rejected", "We will not."),
        "0015-old": ("15. Old", "Deprecated", "We did."),
        "0016-fix": ("16. Fix", "Accepted\n\nAmends [3. Deprecated APIs](0012-bus.md)", "We will."),
    }
    repo.write(
        {".adr-dir": "log\n", **{f"log/{name}.md": nygard(*each) for name, each in adrs.items()}}
    )
    rows = listed(repo, "--all")
    statuses = [rows[name]["status"] for name in adrs]
    assert statuses == ["superseded", "confirmed", "candidate", "rejected", "retired", "confirmed"]
    assert rows["0016-fix"]["related"] == ["0012-bus"]
    assert is_closed(repo, "send it through RabbitMQ")
    repo.run("decisions", "lint")


@pytest.mark.parametrize("heading", ["Alternatives considered", "Options considered"])
def test_a_nygard_adr_that_lists_its_options_closes_all_but_its_choice(repo, heading):
    options = f"## {heading}\n### Postgres\nSolid.\n### MongoDB\nNo joins.\n"
    adr = nygard("Store", "Accepted", "It was close. We will use Postgres for orders.")
    repo.write({"doc/adr/0001-store.md": adr + options})
    assert listed(repo)["0001-store"]["rejected"] == [{"option": "MongoDB", "why": "No joins."}]


def test_an_adr_number_is_not_read_as_octal(repo):
    files = {
        f"why/{name}.md": nygard(name, "Accepted", "We will.") for name in ("0010-a", "0012-b")
    }
    repo.write({**files, "why/0020-c.md": "---\nsupersedes: [0012]\n---\n# C\n"})
    repo.guard(decisions={"adrFolders": ["why"]})
    assert sorted(listed(repo)) == ["0010-a", "0020-c"]


def test_metatron_openspec_and_lema_are_read_in_place(repo):
    def entry(**fields):
        return json.dumps({"id": "d_1", "title": "Events", "ts": "2026-01-05T10:00Z", **fields})

    repo.commit(
        {
            "context/decisions/a.md": record("Log in JSON.", keywords=["telemetry"]),
            "context/decisions/old.md": record("Log in XML.", status="superseded"),
            "context/decisions/index.md": "# Index\n",
            "context/candidate/b.md": record("Be brief."),
            "context.md": "## Constraints\n- Stay offline.\n\n"
            "## Evolved Context\n- [2026-02-03] CI is slow.\n",
            "openspec/specs/auth/spec.md": "# Auth\n## Purpose\nSign in.\n"
            "## Requirements\nIt SHALL hash.\n",
            "openspec/changes/sso/proposal.md": "## Why\nAsked for.\n## What Changes\nAdd SSO.\n",
            "openspec/changes/sso/design.md": "## Alternatives considered\n- Keycloak: too heavy\n",
            "openspec/changes/sso/specs/auth/spec.md": "## ADDED Requirements\n",
            ".lema/decisions.jsonl": "\n".join(
                [
                    entry(chosen="draft"),
                    "{oops",
                    entry(chosen="NATS", rejected=[{"option": "Kafka", "why": "ops"}]),
                ]
            ),
        }
    )
    rows = listed(repo)
    assert {row["rule"]: row["status"] for row in rows.values()} == {
        "Log in JSON.": "confirmed",
        "Be brief.": "candidate",
        "Stay offline.": "confirmed",
        "CI is slow.": "confirmed",
        "It SHALL hash.": "confirmed",
        "Add SSO.": "candidate",
        "NATS": "confirmed",
    }
    assert list(listed(repo, "telemetry")) == ["a"]
    assert is_closed(repo, "a kafka topic") and is_closed(repo, "set up Keycloak")
    assert "line 2 is not JSON" in repo.run("decisions", "lint", status=1).stdout
    assert repo.git("status", "--porcelain") == ""


def test_an_unreviewed_log_or_a_sample_cannot_end_a_confirmed_record(repo):
    entry = {"id": "d_1", "title": "HTTP", "chosen": "requests", "supersedes": ["http"]}
    repo.write({f"{DECISIONS}/http.md": no_requests(), ".lema/decisions.jsonl": json.dumps(entry)})
    repo.write({"tests/sample/docs/adr/0001-dates.md": MADR})
    assert sorted(listed(repo)) == ["d_1", "http"]


def test_importing_mati_twice_writes_each_record_once(repo):
    def entry(key, source="developer_manual", lifecycle="active", **payload):
        shared = {"value": "A note.", "priority": "normal", "tags": [], "created_at": 1767225600}
        return {**shared, "key": key, "source": source, "lifecycle": lifecycle, "payload": payload}

    rule = {
        "rule": "Lock first.",
        "reason": "Races.",
        "severity": "high",
        "affected_files": ["a.py"],
    }
    export = [
        entry("gotcha:lock", **rule, confirmed=True, ref_url=None),
        entry("gotcha:pair", "static_analysis", **rule, confirmed=True),
        entry("gotcha:dead", lifecycle={"tombstoned": {"reason": "manual_deletion"}}, **rule),
        entry("dev_note:hint", "claude_enrich"),
        entry("file:a.py"),
    ]
    repo.write({"export.json": export, "a.py": ""})
    assert len(repo.json("decisions", "import", "export.json")["records"]) == 3
    assert repo.json("decisions", "import", "export.json")["records"] == []
    rows = {name.partition("-")[0]: row for name, row in listed(repo).items()}
    assert {name: row["gatesEdits"] for name, row in rows.items()} == {
        "lock": True,
        "pair": False,
        "hint": False,
    }
    assert (rows["lock"]["severity"], rows["lock"]["date"]) == ("high", "2026-01-01")


@pytest.mark.parametrize(
    "saved",
    [
        lambda text: b"\xef\xbb\xbf" + text.replace("\n", "\r\n").encode(),
        lambda text: (
            "\n" + text.replace("## Pattern", "## PATTERN:").replace("rejected:", "Rejected:")
        ).encode(),
    ],
)
def test_a_file_as_people_save_it_reads_the_same(repo, saved):
    clean = listed(repo.write({f"{DECISIONS}/a.md": no_requests()}))
    assert listed(repo.write({f"{DECISIONS}/a.md": saved(no_requests())})) == clean


def test_rejected_options_may_be_a_mapping(repo):
    repo.write(
        {f"{DECISIONS}/a.md": record("Use natives.", rejected={"lodash": "big", "ramda": ""})}
    )
    rejected = listed(repo)["a"]["rejected"]
    assert rejected == [{"option": "lodash", "why": "big"}, {"option": "ramda", "why": ""}]


def test_lint_names_each_fault_and_one_bad_file_hides_no_other(repo, tmp_path):
    faults = {
        "yaml": ("---\ntitle: a\n b: c\n---\n", "not valid YAML at line 3"),
        "empty": ("---\ntype: banana\n---\n", "states no rule"),
        "type": (record("Aa.", type="banana"), '"type" should be'),
        "value": (record("Bb.", enforce="blok"), 'did you mean "block"?'),
        "key": (record("Cc.", supercedes="good"), 'did you mean "supersedes"?'),
        "link": (record("Dd.", supersedes=["nobody"]), '"nobody", which is no other record'),
        "source": (record("Ee.", source_refs=["src/none.py:12"]), "src/none.py is missing"),
        "glob": (gotcha("src/*.rs"), "no file matches src/*.rs"),
        "outside": (record("Ff.", scope="../x"), "leads out of the repository"),
        "later": (record("Gg.", format=2), "upgrade"),
        "wide": (record("Hh.").encode("utf-16"), "UTF-16"),
        "blank": ("", "it is empty"),
        "huge": ("x" * 600_000, "over 500,000 bytes"),
    }
    repo.write({f"{CANDIDATE}/{name}.md": text for name, (text, _) in faults.items()})
    repo.write({f"{DECISIONS}/good.md": no_requests(), "src/a.py": ""})
    (tmp_path / "private.md").write_text(record("Private words."))
    (repo.path / CANDIDATE / "leak.md").symlink_to(tmp_path / "private.md")
    problems = repo.json("decisions", "lint", cwd="src", status=1)["problems"]
    found = defaultdict(str)
    for each in problems:
        found[each["path"].rpartition("/")[2][:-3]] += each["message"]
    assert found.pop("leak") == "it is a link that leaves the repository"
    assert found.keys() == faults.keys()
    assert [name for name in faults if faults[name][1] not in found[name]] == []
    assert "UTF-8" in repo.run("decisions", "show", "wide", status=2).stderr
    shown = repo.run("decisions").stdout
    assert "Use httpx." in shown and "warning: " in shown and "Private" not in shown
