from tests.decisions.records import CANDIDATE, DECISIONS, gotcha, listed, record
from tests.support.hooks import SILENCE, Agent
from tests.support.mcp import connect


def test_records_rank_by_scope_and_topic_and_bring_their_links(repo):
    records = {
        "both": record("Retry with jitter.", scope="api", depends_on="clock"),
        "topic": record("Retries are logged.", scope="jobs"),
        "file": record("Keep it small.", scope="api/client.py"),
        "folder": record("Return JSON.", scope="api"),
        "general": record("Write tests."),
        "clock": record("Inject the clock.", scope="jobs"),
    }
    repo.write({f"{DECISIONS}/{name}.md": text for name, text in records.items()})
    found = listed(repo, "retrying", "--paths", "api/client.py")
    assert list(found) == ["both", "topic", "file", "folder", "general"]
    shown = repo.run("decisions", "list", "jitter").stdout
    assert shown.startswith("records: 1\n") and "Depends on clock" in shown


def test_a_long_list_keeps_to_its_budget_and_gives_the_total(repo):
    repo.write({f"{DECISIONS}/r{n}.md": record(f"Rule {n}. " * 300) for n in range(120)})
    shown = repo.run("decisions").stdout
    assert " of 120 " in shown and len(shown) < 6100
    assert len(repo.run("decisions", "list", "--budget", "200").stdout) < 850
    assert len(repo.run("decisions", "show", "r7").stdout) < 8000
    assert len(listed(repo)) == 120


def test_briefings_carry_records_and_depart_takes_decisions_ratings_and_gaps(repo):
    files = {f"{DECISIONS}/{name}.md": gotcha("db.py") for name in "ab"}
    repo.commit({**files, f"{DECISIONS}/c.md": record("Write tests."), "db.py": ""}).guard()
    assert list(listed(repo, "--paths", "db.py")) == ["a", "b", "c"]
    with connect(repo) as agent:
        assert "Keep the columns" in agent.call("handshake", who="ann", purpose="add columns")
        mission = {"goal": "speed up the export", "acceptance": ["fast"], "claimPaths": ["db.py"]}
        assert "Keep the columns" in agent.call("declare_mission", **mission)
        assert "Keep the columns" in agent.call("blast_radius", changedFiles=["db.py"])
        agent.call(
            "depart",
            decisions=[{"chose": "csv", "over": "pandas", "because": "lighter"}],
            feedback={"ratings": {"a": 1, "b": 9, "c": 10}, "missing": "how to migrate"},
        )
    assert list(listed(repo, "--paths", "db.py"))[:3] == ["b", "a", "c"]
    assert len(list((repo.path / CANDIDATE).iterdir())) == 1
    stats = repo.json("decisions", "stats")
    (gap,) = stats["gaps"]
    assert (stats["unhelpful"], gap["text"]) == (["a"], "how to migrate")
    repo.run("decisions", "reject", gap["id"])
    assert repo.json("decisions", "stats")["gaps"] == []


def test_stats_count_hot_files_trailers_and_enforcement(repo):
    repo.commit({f"{DECISIONS}/g.md": gotcha("a.py", rejected=["pandas"]), "a.py": "", "b.py": ""})
    repo.commit({"b.py": "x = 1"}, "Work\n\nDecisions-Applied: g, typo\nDecisions-Violated: g")
    repo.run("decisions", "check", "use pandas", status=1)
    stats = repo.json("decisions", "stats")
    assert (stats["hotFiles"], stats["uncovered"]) == (2, {"b.py": 2})
    assert stats["trailers"] == {"g": {"applied": 1, "violated": 1}}
    assert (stats["unknownTrailers"], stats["enforced"]) == (["typo"], {"g": 1})
    assert "hot files covered: 1 of 2" in repo.run("decisions", "stats").stdout


def test_stats_count_a_failed_gate_once(repo):
    repo.commit({f"{DECISIONS}/g.md": record("Use csv.", rejected=["pandas"])}).guard()
    repo.write({"a.py": "import pandas\n"}).run("gates", status=1)
    repo.git("add", "-A")
    repo.run("gates", "--staged", status=1)
    assert repo.json("decisions", "stats")["enforced"] == {"g": 1}


def test_suggest_mines_candidates_with_evidence_and_never_repeats_itself(repo):
    source = (
        "import a\n# (function(){ load() })()\n# DO NOT REMOVE: the import\n# registers a codec.\n"
    )
    source += 'text = "warning: no"  # TODO\n# The headers don\'t modify it.\n'
    repo.commit({"codec.py": source, ".github/CODEOWNERS": "# who\n/db/ @data\n", "db/a.py": ""})
    for number in range(3):
        repo.commit({"schema.py": f"x = {number}\n", "types.ts": f"let x = {number}\n"})
    repo.commit({"db/a.py": "pool = 9\n"}, "Grow the pool").git("revert", "--no-edit", "HEAD")
    assert len(repo.json("decisions", "suggest", "--dry-run")["records"]) == 3
    assert "records: 0 (start with" in repo.run("decisions").stdout
    repo.run("decisions", "suggest")
    rows = {row["rule"]: row for row in listed(repo).values()}
    assert {rule: row["scope"] for rule, row in rows.items()} == {
        "DO NOT REMOVE: the import registers a codec.": ["codec.py"],
        '"Grow the pool" was tried and reverted; read why before trying again.': ["db/a.py"],
        "Change schema.py and types.ts together.": ["schema.py", "types.ts"],
    }
    assert all(row["status"] == "candidate" for row in rows.values())
    assert all(row["evidence"] or row["sources"] for row in rows.values())
    repo.run("decisions", "lint")
    agent = Agent(repo.guard()).start()
    assert "Records that apply" not in agent.briefing
    assert all(agent.write(row["scope"][0], "x = 9\n") == SILENCE for row in rows.values())
    with connect(repo) as server:
        server.handshake("ada")
        assert server.call("decisions_query").startswith("records: 0")
    repo.run("decisions", "promote", "do-not-remove")
    assert "registers a codec" in agent.write("codec.py", "x = 8\n").text
    repo.run("decisions", "reject", "change-schema")
    assert repo.json("decisions", "suggest")["records"] == []
