"""Suggestions, their evidence, and their going once they are done."""

from tests.support.mcp import connect
from tests.support.repos import code_lines


def suggested(repo):
    return repo.json("whats-next", "--limit", "50")["suggestions"]


def titles(repo):
    return [each["title"] for each in suggested(repo)]


def visit(repo, summary):
    name = repo.json("handshake", "--who", "ada")["visit"]
    repo.run("depart", "--visit", name, "--summary", summary)


def test_only_comments_are_todos(repo):
    source = 'a = "# TODO: a string"\n# the TODO list\nb = 1  # TODO: tax\n'
    repo.guard().write({"a.py": source, "b.js": "/* FIXME: round */\n"})
    assert [(each["title"], each["citation"]) for each in suggested(repo)] == [
        ('"FIXME: round"', "b.js:1"),
        ('"TODO: tax"', "a.py:3"),
    ]
    repo.write({"a.py": "b = 1\n", "b.js": None})
    assert repo.json("whats-next")["empty"]


def test_a_thread_closes_by_a_later_report_by_its_id_or_by_hand(repo):
    repo.guard()
    visit(repo, "Moved the menu left. Refund emails are still missing. TODO: paging. Next: tax.")
    emails, paging, tax = suggested(repo)
    assert (emails["evidence"]["who"], emails["source"]) == ("ada", "depart")
    visit(repo, "Added the refund emails. Nothing left to do.")
    assert titles(repo) == [paging["title"], tax["title"]]
    visit(repo, f"Closes {paging['id']}.")
    assert titles(repo) == [tax["title"]]
    assert repo.json("whats-next", "--done", tax["id"])["empty"]
    assert "no open thread" in repo.run("whats-next", "--done", tax["id"], status=2).stderr
    visit(repo, "Next: tax.")
    assert len(suggested(repo)) == 1


def test_a_criterion_is_open_until_it_is_reported_done(repo):
    repo.guard()
    with connect(repo) as agent:
        for statuses in (("done", "partial"), ("done", "done")):
            agent.handshake()
            agent.call("declare_mission", goal="Tax", acceptance=["Rates load", "Totals round"])
            report = [{"criterion": str(n), "status": s} for n, s in enumerate(statuses, 1)]
            agent.call("depart", acceptanceReport=report)
            expected = ['Criterion partial: "Totals round"'] if "partial" in statuses else []
            assert titles(repo) == expected


def test_debt_counts_in_files_that_keep_changing(repo):
    repo.commit({"hot.py": code_lines(20), "cold.py": code_lines(30)})
    repo.commit({"hot.py": code_lines(30)}).guard(standards={"maxFileLines": 10})
    [debt] = suggested(repo)
    assert debt["evidence"] | {"line": 0} == {
        "file": "hot.py",
        "line": 0,
        "gate": "line-budget",
        "commits": 2,
    }
    repo.write({"cold.py": code_lines(30) + "# TODO: refunds\n"})
    assert [each["source"] for each in suggested(repo)] == ["todo", "debt"]
    repo.write({"hot.py": code_lines(5), "cold.py": code_lines(30)})
    assert suggested(repo) == []


def test_a_stale_record_is_up_for_review(repo):
    repo.write({"cart.py": "a = 1\n"}).guard()
    with connect(repo) as agent:
        agent.handshake()
        agent.call("record_decision", chose="Cents", because="Floats drift", paths=["cart.py"])
    assert suggested(repo.commit()) == []
    assert "(1)" in repo.run("city-map").stdout.partition("Decisions:")[2]
    [stale] = titles(repo.write({"cart.py": None}))
    assert stale.startswith("Review the record") and "cart.py" in stale
