import os
import re
import signal
import subprocess

from playwright.sync_api import expect

from repotector.register.team import URL_VARIABLE
from tests.support.hooks import Agent, events
from tests.support.mcp import connect
from tests.support.needs import posix_only
from tests.support.now import agent_on
from tests.support.repos import Repo
from tests.support.room import PHONE, button, part, press_by_keyboard, serious_faults
from tests.support.visits import Visitor, let_minutes_pass, opened_register

OVERFLOWS = (
    "() => [...document.querySelectorAll('main, .matrix')].some(e => e.scrollWidth > e.clientWidth)"
)


def row(page, words):
    return page.locator(".agent", has_text=words)


def link(page, name):
    return page.get_by_role("link", name=name)


def do(page, name, outcome):
    """By keyboard alone, after which the focus is still in the view."""
    press_by_keyboard(page, button(page, name))
    expect(page.locator(".outcome")).to_contain_text(outcome)
    assert page.evaluate("document.activeElement !== document.body")


def test_supervising_agents_with_hooks(shop, look):
    """Its two parts share a server, which is costly to start."""
    page = look(shop.guard(claims={"onConflict": "deny"}), "now")
    see_an_agents_own_verdict_and_its_branch(shop, page)
    see_who_blocks_whom_and_act_by_keyboard(shop, page)


def see_an_agents_own_verdict_and_its_branch(shop, page):
    one = shop.add_worktree("../one", "one")
    expect(part(page, "Needs you")).to_contain_text("Nothing needs you")

    agent = Agent(one).start()
    expect(row(page, "claude@one")).to_contain_text("no changes")
    agent.write("web/new.py", "import os\nfrom core.prices import nothere\n")
    expect(row(page, "claude@one")).to_contain_text("1 failing")
    (failing,) = shop.json("now", status=1)["needs"]
    expect(page.locator(".need h3")).to_have_text([failing["title"]])
    expect(part(page, "Needs you")).not_to_contain_text("Nothing needs you")

    one.git("switch", "-qc", "elsewhere")
    expect(row(page, "claude@one")).to_contain_text("elsewhere")
    one.git("switch", "-q", "--detach")
    expect(row(page, "claude@one")).to_contain_text("one (detached)")

    press_by_keyboard(page, row(page, "claude@one"))
    expect(part(page, "Own gates")).to_contain_text("web/new.py:2")
    expect(page.locator(".diff .faulty")).to_have_text("2+from core.prices import nothere")
    expect(part(page, "Review")).to_contain_text("It would not land")
    page.keyboard.press("Escape")
    expect(row(page, "claude@one")).to_be_focused()
    agent.write("web/new.py", "import os\n")


def see_who_blocks_whom_and_act_by_keyboard(shop, page):
    one, other = (Agent(shop.add_worktree(f"../{n}", n), session=n).start() for n in ("a", "b"))
    mission = ("Rename it", "--acceptance", "green", "--claim", "core", "--forbid", "web")
    one.repo.run("mission", *mission, "--visit", one.visit)
    one.shell("python -S -c \"print('x = 1', file=open('w' + 'eb/page.py', 'a'))\"")
    assert other.write("core/cart.py", "mine = 1\n").decision == "deny"
    titles = ["a changed 1 file that its mission forbids", "b is blocked by a"]
    expect(page.locator(".need h3")).to_have_text(titles)
    expect(row(page, "Rename it")).to_contain_text(re.compile("in the way.*1 claim.*just now"))

    press_by_keyboard(page, link(page, "Open: b is blocked by a"))
    expect(page.get_by_role("article", name="web/page.py")).to_contain_text("forbidden")
    expect(part(page, "Agent")).to_contain_text("In the way ofclaude@b on core")
    expect(part(page, "Review")).to_contain_text("Declared by the agent")
    assert serious_faults(page) == []
    do(page, "Free core", "Freed the claim of claude@a on core")
    assert not other.write("core/cart.py", "mine = 1\n").decision

    page.get_by_label("Message", exact=True).last.fill("Leave the web alone")
    page.reload()
    do(page, "Send", "Sent claude@a a message")
    expect(page.locator("textarea")).to_have_value("")
    told = one.propose("ls").text
    assert "freed your claim on core" in told and "Leave the web alone" in told

    page.locator("textarea").fill("One more thing")
    do(page, "Free all claims", "the files that it edited")
    do(page, "End visit", "Ended the visit of claude@a")
    expect(page.locator("main")).to_contain_text("claude@a was ended")
    expect(page.locator("textarea")).to_have_value("One more thing")
    link(page, "← Now").click()
    expect(page.locator(".unsent")).to_contain_text("One more thing")
    expect(part(page, "Latest")).to_contain_text("Test ended the visit of claude@a")
    assert {each["who"] for each in events(shop, "supervision")} == {"Test <test@example.invalid>"}


@posix_only
def test_a_branch_is_approved_as_it_was_read_then_queued_checked_and_landed(shop, look, tmp_path):
    go = tmp_path / "go"
    check = f"echo counting; until test -e '{go}'; do sleep 0.2; done"
    shop.guard(protect={"paths": ["LICENSE"]}, checks=[{"name": "tests", "run": check}])
    one = agent_on(shop, "one").commit({"LICENSE": "MIT\n"})
    page = look(shop, "now")
    link(page, "Review: one waits for your approval").click()
    page.get_by_label("Reason").fill("new terms")
    one.commit({"LICENSE": "All rights reserved\n"})
    expect(part(page, "Approval")).to_contain_text("It has changed since you opened it")
    expect(button(page, "Approve")).to_have_count(0)
    press_by_keyboard(page, link(page, "I have read it again"))
    do(page, "Approve", "Approved one")
    expect(part(page, "Own gates")).to_contain_text("pass")

    do(page, "Put in the queue", "in place 1")
    page.keyboard.press("Escape")
    expect(page.locator(".need h3")).to_have_text(["Nothing is serving the landing queue"])
    expect(row(page, "ada")).to_contain_text("no. 1")
    do(page, "Take out: one", "Took one out of the queue")
    do(page, "Undo", "in place 1")
    quiet = {"stdout": subprocess.DEVNULL, "stderr": subprocess.DEVNULL}
    with subprocess.Popen(["repotector", "land", "--watch"], cwd=shop.path, **quiet) as lander:
        try:
            expect(page.get_by_role("log")).to_contain_text("counting")
            expect(part(page, "Landing queue")).not_to_contain_text("No land --watch")
            assert serious_faults(page) == []
            go.touch()
            expect(part(page, "Landing queue")).to_contain_text("Landed one on main")
        finally:
            go.touch()
            lander.terminate()
    assert shop.read("LICENSE") == "All rights reserved\n"


@posix_only
def test_a_teams_register_with_a_killed_client_and_a_lapse(shop, look, postgres, monkeypatch):
    monkeypatch.setenv(URL_VARIABLE, postgres.url())
    shop.guard(id=os.urandom(8).hex()).git("clone", "-q", ".", "../far")
    Visitor(Repo(shop.path / "../far"), "bo", "--purpose", "Work from afar").run("claim", "web")
    one = shop.add_worktree("../one", "one")
    page = look(shop, "now")
    expect(row(page, "Work from afar")).to_contain_text("not seen")
    expect(part(page, "Needs you")).to_contain_text("other clones have not pushed")

    with connect(one) as client:
        visit = client.handshake("codex", purpose="Add coupons")
        one.write({"core/coupons.py": "CODE = 1\n"})
        expect(row(page, "Add coupons")).to_contain_text("pass")
        with opened_register(shop) as register:
            os.kill(register.visits.get(visit).process.pid, signal.SIGKILL)
    killed = "one (codex) was killed, and left 1 uncommitted file"
    expect(page.locator(".need h3")).to_have_text([killed])
    expect(part(page, "Work with nobody inside")).to_contain_text("Add coupons")

    row(page, "Work from afar").click()
    expect(part(page, "Own gates")).to_contain_text("It works in another clone")
    do(page, "Free web", "Freed the claim of bo on web")
    page.keyboard.press("Escape")
    let_minutes_pass(shop, 61)
    expect(part(page, "Latest")).to_contain_text("bo lapsed: its lease ran out")


def test_among_fifteen_agents_five_collisions_are_named_on_the_first_screen(shop, look):
    for number in range(15):
        name = f"claude/a-task-with-a-long-name-{number:02}"
        path = f"packages/a/deep/folder/file_{number // 2 if number < 10 else number}.py"
        agent_on(shop, name).write({path: f"value = {number}\n"})
    page = look(shop, "now")
    expect(page.locator(".need")).to_have_count(5)
    for pair, item in enumerate(page.locator(".need").all()):
        expect(item).to_be_in_viewport(ratio=1)
        named = f"name-{2 * pair:02} .*name-{2 * pair + 1:02} .*file_{pair}.py:1"
        expect(item).to_contain_text(re.compile(named))
    expect(row(page, "collides")).to_have_count(10)

    link(page, "Matrix").click()
    expect(page.get_by_role("rowheader")).to_have_count(10)
    expect(page.locator(".cell.fail").last).to_be_in_viewport(ratio=1)
    assert not page.evaluate(OVERFLOWS)
    assert serious_faults(page) == []
    page.set_viewport_size(PHONE)
    page.locator(".cell.fail").first.click()
    expect(page.locator(".hunk pre")).to_have_text(["value = 0", "value = 1"])
    assert not page.evaluate(OVERFLOWS)
    assert serious_faults(page) == []
    link(page, "Open ada").first.click()
    expect(page.locator(".diff")).to_contain_text("value = 0")
    assert not page.evaluate(OVERFLOWS)
    page.keyboard.press("1")
    expect(page.locator(".need")).to_have_count(5)
    assert not page.evaluate(OVERFLOWS)
