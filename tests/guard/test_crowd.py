"""Turns that end among many worktrees, and an arrival after many agents were cut off."""

from tests.support.hooks import SILENCE, Agent

TAX = {"tax.py": "def rate():\n    return 1\n"}


def crowded(repo):
    repo.commit(TAX).guard()
    return [repo.add_worktree(f"../w{number}", f"w{number}") for number in range(9)]


def test_in_a_crowd_the_agent_that_finishes_later_is_told(repo):
    first, second, by_hand, *_ = crowded(repo)
    one, other = Agent(first, session="one").start(), Agent(second, session="other").start()
    one.write("tax.py", "def levy():\n    return 1\n")
    other.write("cart.py", "from tax import rate\n")
    assert one.stop() == SILENCE
    assert "w0 removed `rate`" in other.stop().text
    by_hand.write({"till.py": "from tax import rate\n"})
    told = one.stop().text
    assert "cart.py:1" in told and "till.py:1" in told


def test_every_summary_and_claim_outlives_being_cut_off(repo):
    worktrees = crowded(repo)[:3]
    for number, worktree in enumerate(worktrees):
        agent = Agent(worktree, session=str(number)).start()
        agent.write(f"m{number}.py", "x = 1\n")
        agent.stop(last_assistant_message=f"Part {number} works")
    for worktree in worktrees:
        repo.git("worktree", "remove", "--force", str(worktree.path))
    briefing = Agent(repo, session="next").start().briefing
    assert all(f"Part {number} works" in briefing for number in range(3))
    assert "Nobody else is inside" in briefing
    entries = repo.json("journal")["entries"]
    assert sorted(each["summary"] for each in entries) == [f"Part {n} works" for n in range(3)]
    assert not any("has not been read" in "".join(each["incomplete"]) for each in entries)
