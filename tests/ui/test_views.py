import re

from playwright.sync_api import expect

from tests.support.repos import code_lines
from tests.support.room import PHONE, part
from tests.support.visits import Visitor, behind_its_back

LAYERS = [
    {"name": "web", "paths": ["web/**"], "mayImport": ["core"]},
    {"name": "core", "paths": ["core/**"], "mayImport": []},
]
RED_PIXELS = """canvas => {
  const { data } = canvas.getContext("2d").getImageData(0, 0, canvas.width, canvas.height);
  return new Uint32Array(data.buffer).filter(pixel => pixel === 0xff3a2fc2).length;
}"""


def test_every_view_of_a_bare_repository_says_what_to_do(repo, look):
    page = look(repo, "now")
    advice = ("repotector handshake", "No files yet", "repotector init", "suggest", "depart")
    for key, words in enumerate(advice, 1):
        expect(page.get_by_text("Live")).to_be_visible()
        page.keyboard.press(str(key))
        expect(page.locator("main")).to_contain_text(words)


def test_the_map_by_keyboard_and_by_pointer(shop, look):
    shop.guard(boundedContexts=LAYERS)
    shop.run("decisions", "add", "Count in cents", "--because", "rounding", "--paths", "core")
    Visitor(shop, "claude").run("claim", "web")
    page = look(shop, "map")
    canvas, side = page.locator("canvas"), page.get_by_role("complementary", name="Details")
    expect(page.locator(".legend")).to_contain_text("claude on main")
    by_claims = canvas.evaluate("canvas => canvas.toDataURL()")

    page.keyboard.press("/")
    page.keyboard.type("PRICES")
    page.keyboard.press("ArrowDown")
    page.keyboard.press("Enter")
    reached = [re.compile(f"^{name} .*{away}$") for name, away in (
        ("cart.py", "direct"), ("test_cart.py", "2 away"), ("page.py", "2 away")
    )]  # fmt: skip
    expect(part(page, "Blast radius").get_by_role("link")).to_have_text(reached)
    expect(part(page, "Tests")).to_contain_text("test_cart.py")
    expect(part(page, "Decisions")).to_contain_text("Count in cents")
    assert canvas.evaluate("canvas => canvas.toDataURL()") != by_claims

    page.keyboard.press("Escape")
    side.get_by_role("link", name="web").click()
    expect(page.get_by_role("navigation", name="Zoom")).to_have_text("shopweb")
    canvas.hover()
    expect(page.locator(".tip")).to_contain_text("claimed by claude")
    canvas.click()
    expect(side.get_by_role("heading", level=3)).to_have_text("page.py")
    page.get_by_role("link", name="Churn").click()
    canvas.hover()
    expect(page.locator(".tip")).to_contain_text("1 commit")

    page.get_by_role("searchbox").fill(f"{shop.path}/core/prices.py:4:1: error: what a tool said")
    page.keyboard.press("Enter")
    expect(side.locator("mark")).to_have_text("4 def parse(text):")


def test_a_new_violation_in_a_small_file_stands_out_from_the_debt(shop, look):
    old = {f"core/a{n:02}.py": "import web.page\n" + code_lines(280) for n in range(25)}
    shop.write(old).guard(boundedContexts=LAYERS)
    shop.write({"core/tiny.py": "\n\n\nimport web.page\n"})
    page = look(shop, "map?tab=contexts")
    expect(page.locator(".edge.violation")).to_have_text("core imports web (26 imports)")
    expect(page.locator(".edge.allowed")).to_have_text("web imports core (1 import)")
    first = part(page, "Violations").locator(".finding").first
    expect(first).to_contain_text("core/tiny.py:3new")
    first.get_by_role("link").click()
    expect(page.locator("mark")).to_have_text("3 import web.page")
    expect(part(page, "Findings")).to_contain_text("boundaries")

    page.set_viewport_size(PHONE)
    page.get_by_role("link", name="Debt").click()
    expect(part(page, "Regressions").get_by_role("link")).to_contain_text(["tiny.py:3"])
    assert page.locator("canvas").evaluate(RED_PIXELS) > 100
    page.get_by_role("searchbox").fill("a07")
    expect(part(page, "Matches").get_by_role("link")).to_be_in_viewport(ratio=1)


def test_gates_show_regressions_debt_and_what_was_paid(shop, look):
    shop.write({f"{name}.py": code_lines(30, name) for name in ("moved", "paid", "stays")})
    shop.guard(standards={"maxFileLines": 10})
    shop.git("mv", "moved.py", "elsewhere.py")
    shop.commit({"paid.py": code_lines(5)}).write({"core/cart.py": "from core.prices import no\n"})
    page = look(shop, "gates")
    expect(part(page, "Regressions").get_by_role("link")).to_have_text(["core/cart.py:1"])
    debt = [re.compile("^elsewhere.py"), re.compile("^stays.py")]
    expect(part(page, "Remaining debt").get_by_role("link")).to_have_text(debt)
    expect(part(page, "Debt paid").get_by_role("link")).to_have_text(["paid.py"])
    expect(part(page, "Debt paid")).to_contain_text("From 30 lines to 5")

    shop.git("add", "core/cart.py")
    shop.write({"core/cart.py": "from core.prices import parse\n"})
    verdicts = [re.compile("^On diskPass"), re.compile("^StagedFail")]
    expect(page.locator(".tile")).to_contain_text(verdicts)
    (refused,) = shop.json("gates", "--staged", status=1)["regressions"]
    expect(part(page, "Only in what is staged")).to_contain_text(refused["gate"])
    shop.git("add", "core/cart.py")
    expect(page.get_by_text("Fail", exact=True)).to_have_count(0)


def test_the_journal_keeps_verified_apart_from_declared(shop, look):
    side = shop.guard().add_worktree("../side", "coupons")
    Visitor(shop, "claude").run("depart", "--summary", "Only looked.")
    visitor = Visitor(side, "codex")
    visitor.run("mission", "Add coupons", "--acceptance", "it is fast", "--claim", "core")
    side.write({"web/new.py": "from core.cart import nothing\n"})
    visitor.run("depart", "--summary", "All gates pass.", "--done", "1")
    assert "regression: web/new.py:1 [broken-imports]" in shop.run("journal").stdout
    page = look(shop, "journal")
    verified, declared = page.locator(".verified"), page.locator(".declared")
    expect(verified).to_have_count(2)
    page.get_by_role("searchbox").fill("broken-imports")
    page.reload()
    expect(verified).to_have_count(1)
    found = "Gatesfail.*web/new.py:1broken-imports.*Off its claimsweb/new.py"
    expect(verified).to_contain_text(re.compile(found))
    expect(declared).to_contain_text(re.compile("All gates pass.*done it is fast"))
    expect(verified).not_to_contain_text("All gates pass")
    expect(page.get_by_text("The chain is intact")).to_be_visible()

    behind_its_back(shop, "UPDATE events SET git_user = 'another' WHERE seq = 2")
    expect(page.get_by_text("Event 2 was edited")).to_be_visible()

    page.get_by_role("link", name="web/new.py:1").click()
    excerpt = page.locator(".excerpt")
    expect(excerpt).to_have_text("In the worktree side, on coupons 1 from core.cart import nothing")
    shop.git("worktree", "remove", "--force", side.commit().path)
    expect(excerpt).to_have_text("on coupons 1 from core.cart import nothing")


def test_markup_stays_text_in_every_view_and_in_an_export(shop, look, tmp_path):
    markup = "</script><img src=x onerror=window.ran=1><b>`x`"
    name = "<img src=x onerror=window.ran=1>\u202e.py"
    shown = "<img src=x onerror=window.ran=1>\\u{202e}.py"
    shop.guard(standards={"maxFileLines": 10})
    shop.run("decisions", "add", markup, "--because", markup)
    leaver = Visitor(shop, "<i>who</i>")
    shop.write({name: code_lines(30), "not-utf8-\udcff.py": ""})
    leaver.run("depart", "--summary", markup)
    Visitor(shop, "second", "--purpose", markup)
    shop.run("ui", "--export", tmp_path / "room.html")
    for source in (shop, tmp_path / "room.html"):
        page = look(source, "now")
        for view, texts in {
            "Now": [markup, "<i>who</i>"],
            "Gates": [shown],
            "Decisions": [markup],
            "Journal": [markup, shown],
            "Map": [shown],
        }.items():
            page.get_by_role("navigation", name="Views").get_by_role("link", name=view).click()
            for text in texts:
                expect(page.locator(f"main.{view.lower()}")).to_contain_text(text)
            expect(page.locator("main :is(img, b, i, script)")).to_have_count(0)
        for text in (shown, "not-utf8-\\u{dcff}.py"):
            page.get_by_role("link", name=text).click()
            expect(part(page, "Blast radius")).to_be_visible()
            page.keyboard.press("Escape")
        assert page.evaluate("window.ran") is None
