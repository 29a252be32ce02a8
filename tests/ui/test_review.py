import re

from playwright.sync_api import expect

from tests.support.mcp import connect


def add(repo, rule, *options):
    repo.run("decisions", "add", rule, "--because", "it was measured", *options)
    stem = rule.lower().replace(" ", "-")
    return next(repo.path.glob(f".repotector/*/{stem}-*.md"))


def press(page, name):
    page.get_by_role("button", name=name, exact=True).click()


def test_promote_and_reject_are_plain_working_tree_edits(shop, look):
    shop.guard()
    good, bad = add(shop, "Count in cents"), add(shop, "Sleep between retries")
    head = shop.commit().git("rev-parse", "HEAD")
    page = look(shop, "decisions")
    for title, button, done in (("cents", "Promote", "Promoted"), ("Sleep", "Reject", "Rejected")):
        page.get_by_role("link", name=title).click()
        press(page, button)
        expect(page.locator(".outcome")).to_contain_text(done)
    expect(page.get_by_text("All reviewed")).to_be_visible()
    assert shop.git("ls-files", "--others", "--exclude-standard").split() == [
        f".repotector/decisions/{good.name}",
        f".repotector/rejected/{bad.name}",
    ]
    assert not good.exists()
    assert (shop.git("rev-parse", "HEAD"), shop.git("diff", "--cached")) == (head, "")


def test_an_edit_keeps_line_endings_and_loses_nobodys_words(shop, look):
    shop.guard()
    file = add(shop, "Count in cents")
    original = file.read_bytes().replace(b"\n", b"\r\n")
    file.write_bytes(original)
    page = look(shop, "decisions")
    editor = page.get_by_role("textbox", name="The record's file")
    press(page, "Edit")
    editor.fill(editor.input_value().replace("it was measured", "floats round"))
    press(page, "Save")
    expect(page.locator(".detail .facts")).to_contain_text("floats round")
    assert file.read_bytes() == original.replace(b"it was measured", b"floats round")

    press(page, "Edit")
    draft = editor.input_value().replace("floats round", "my words")
    editor.fill(draft)
    file.write_bytes(original)
    press(page, "Save")
    expect(page.locator(".outcome")).to_contain_text("has changed since it was opened")
    expect(editor).to_have_value(draft)
    assert file.read_bytes() == original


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
    page.get_by_role("searchbox").fill("requests")
    expect(rows).to_have_text([re.compile("Use httpx")])
    expect(page.locator(".usage .figure")).to_have_text(["1", "1", "9.0 / 10"])
    page.get_by_role("searchbox").fill("")
    page.get_by_role("combobox", name="Kind").select_option("gotcha")
    expect(rows).to_have_text([re.compile("Escape output")])
