"""An ordinary session prints only what is worth acting on."""

from tests.support.hooks import Agent
from tests.support.repos import code_lines
from tests.support.verdicts import legacy


def test_a_hooked_agent_is_briefed_only_on_what_it_can_use(repo):
    earlier = Agent(legacy(repo), session="earlier").start()
    earlier.write("a.py", "A = 1\n")
    repo.commit()
    earlier.send("end")
    _, _, *lines = Agent(repo).start().briefing.splitlines()
    assert lines == [
        "shop: python (2 files).",
        "verdict: pass (no regressions in 2 files)",
        "rules: Only regressions fail; code files keep to 100 lines.",
        "Nobody else is inside.",
    ]
    assert "Claim paths before you edit" in repo.run("handshake", "--who", "ada").stdout


def test_a_commit_that_goes_ahead_is_told_only_its_remarks(repo):
    legacy(repo).commit({"big.py": code_lines(438)}).write({"big.py": code_lines(444)})
    repo.git("add", "-A")
    told = repo.run("gates", "--staged", status=11, env={"REPOTECTOR_COMMIT_HOOK": "1"}).stdout
    title, finding, fix = told.splitlines()
    assert (title, finding[:11], fix[:8]) == (
        "Warnings from Repotector:",
        "  big.py:1:",
        "    fix:",
    )
