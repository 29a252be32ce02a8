import re

from playwright.sync_api import expect

from tests.support.mcp import connect
from tests.support.room import PHONE, button, part, press_by_keyboard

CLICK_AGAIN_AFTER_SUCCESS = """button => {
  const outcome = document.querySelector(".outcome");
  new MutationObserver(() => button.isConnected && button.click()).observe(outcome, {childList: 1});
  button.click();
}"""


def record(title):
    return f"---\ntype: Metatron Decision\ntitle: {title}\n---\n## Rule\nKeep to {title}.\n"


def add(repo, rule, *options):
    repo.run("decisions", "add", rule, "--because", "it was measured", *options)
    stem = rule.lower().replace(" ", "-")
    return next(repo.path.glob(f".repotector/*/{stem}-*.md"))


def press(page, name):
    button(page, name).click()


def test_an_act_applies_to_the_record_that_was_read_and_can_be_undone(shop, look):
    good = add(shop.guard(), "Count in cents")
    head = shop.commit().git("rev-parse", "HEAD")
    page = look(shop, "decisions")
    title, rows, outcome = (page.locator(each) for each in (".detail h3", ".record", ".outcome"))
    expect(title).to_have_text("Count in cents")
    bad = add(shop, "Always sleep between retries")
    expect(rows).to_contain_text(["Always sleep", "Count in cents"])
    expect(title).to_have_text("Count in cents")

    good.write_text(good.read_text().replace("it was measured", "floats round"))
    expect(page.locator(".detail")).to_contain_text("floats round")
    expect(button(page, "Promote")).to_have_count(0)
    press(page, "I have read it")
    page.get_by_role("searchbox").fill("measured")
    expect(rows).to_contain_text(["Always sleep"])
    # A second click, as soon as the first one's success is shown.
    button(page, "Promote").evaluate(CLICK_AGAIN_AFTER_SUCCESS)
    expect(button(page, "Retire")).to_be_enabled()
    expect(outcome).to_contain_text("Promoted")
    expect(title).to_have_text("Count in cents")
    assert (good.exists(), bad.exists()) == (False, True)

    press(page, "Undo")
    expect(outcome).to_contain_text("Demoted")
    assert "floats round" in good.read_text()

    page.keyboard.press("2")
    page.get_by_role("searchbox").fill("core/cart.py:1")
    page.keyboard.press("Enter")
    part(page, "Decisions").get_by_role("link", name="Count in cents").click()
    expect(title).to_have_text("Count in cents")
    expect(page.get_by_role("searchbox")).to_have_value("")
    good.unlink()
    expect(title).to_have_text("This record is not here")
    expect(button(page, "Promote")).to_have_count(0)
    assert (shop.git("rev-parse", "HEAD"), shop.git("diff", "--cached")) == (head, "")


def test_every_act_by_keyboard_with_the_buttons_next_to_the_row(shop, look):
    names = [f"rule-{number:02}" for number in range(12)]
    shop.guard().write({f".repotector/candidate/{name}.md": record(name) for name in names})
    page = look(shop, "decisions")
    page.on("dialog", lambda dialog: dialog.accept())
    detail, outcome = page.locator(".detail"), page.locator(".outcome")
    expect(detail).to_be_visible()
    for key in ("/", "ArrowDown", "ArrowDown", "Enter"):
        page.keyboard.press(key)
    expect(page.get_by_role("article", name="rule-01")).to_be_focused()
    acts = {"Reject": "Rejected", "Promote": "Promoted", "Demote": "Demoted"}
    for name, done in (*acts.items(), ("Promote", "Promoted"), ("Retire", "Retired")):
        assert press_by_keyboard(page, button(page, name)) <= 3
        expect(outcome).to_contain_text(done)
        expect(button(page, name)).to_have_count(0)
        expect(page.locator(".detail:focus-within")).to_be_visible()
    press_by_keyboard(page, page.get_by_role("link", name="Next to review"))
    expect(page.get_by_role("article", name="rule-00")).to_be_focused()
    press_by_keyboard(page, button(page, "Edit"))
    expect(page.get_by_role("textbox")).to_be_focused()
    page.keyboard.press("Control+End")
    page.keyboard.type("Typed.")
    assert press_by_keyboard(page, button(page, "Save")) == 1
    expect(detail).to_be_focused()
    assert shop.read(".repotector/candidate/rule-00.md").endswith("Typed.")
    page.keyboard.press("Escape")
    expect(page.locator(".record").first).to_be_focused()


def test_typed_text_outlasts_a_refusal_a_reload_a_change_and_a_deletion(shop, look):
    file = add(shop.guard(), "Count in cents")
    original = file.read_bytes().replace(b"\n", b"\r\n")
    file.write_bytes(original)
    page = look(shop, "decisions")
    page.set_viewport_size(PHONE)
    editor, outcome = page.get_by_role("textbox"), page.locator(".outcome")
    press(page, "Edit")
    mine = editor.input_value().replace("it was measured", "my words")
    unsound = mine.replace("---\n", "---\nsupersedes: [nothing]\n", 1)
    editor.fill(unsound)
    press(page, "Save")
    expect(outcome).to_contain_text('supersedes names "nothing"')
    expect(button(page, "Save")).to_be_in_viewport(ratio=0.9)
    button(page, "Save").click(trial=True)  # Nothing covers it.
    page.reload()
    expect(editor).to_have_value(unsound)
    assert file.read_bytes() == original

    editor.fill(mine)
    file.write_bytes(original.replace(b"---\r\n", b"---\r\n# their words\r\n", 1))
    expect(page.locator(".editor pre")).to_have_text("+ # their words")
    page.once("dialog", lambda dialog: dialog.dismiss())
    press(page, "Cancel")
    press(page, "Save over the change")
    expect(page.locator(".detail .facts")).to_contain_text("my words")
    assert file.read_bytes() == original.replace(b"it was measured", b"my words")

    press(page, "Edit")
    editor.fill(mine.replace("my words", "last words"))
    file.unlink()
    press(page, "Save as a candidate")
    expect(page.locator(".detail .facts")).to_contain_text("last words")
    assert shop.json("decisions", "lint")["checked"] == 1


def test_the_queue_search_filters_and_usage(shop, look):
    shop.guard()
    used = add(shop, "Use httpx", "--over", "requests: no async", "--confirm")
    add(shop, "Escape output", "--kind", "gotcha", "--paths", "web/page.py", "--confirm")
    shop.commit().commit({"web/page.py": None})
    with connect(shop) as agent:
        agent.handshake("codex")
        agent.call("check_decided", plan="add requests")
        agent.call("depart", feedback={"ratings": {used.stem: 9}, "missing": "How to retry?"})
    page = look(shop, "decisions")
    rows = page.locator(".record")
    expect(rows).to_have_text([re.compile("Escape output.*stale"), re.compile("How to retry.*gap")])
    rows.last.click()
    press(page, "Close the gap")
    expect(rows).to_have_count(1)

    page.get_by_role("link", name="All").click()
    expect(rows).to_have_count(2)
    page.get_by_role("searchbox").press_sequentially("requests\n")
    expect(rows).to_have_text([re.compile("Use httpx")])
    expect(page.locator(".usage .figure")).to_have_text(["1", "1", "9.0 / 10"])
    page.get_by_role("searchbox").fill("")
    page.get_by_role("combobox", name="Kind").select_option("gotcha")
    expect(rows).to_have_text([re.compile("Escape output")])
