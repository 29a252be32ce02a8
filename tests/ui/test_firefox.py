"""The main paths again, in Firefox. They are one test, because it is slow to start."""

import shutil

from tests.support.firefox import firefox
from tests.support.needs import need
from tests.support.room import serving
from tests.support.visits import Visitor


def test_the_main_paths(shop):
    program = need("firefox-esr" if shutil.which("firefox-esr") else "firefox")
    shop.guard().run("decisions", "add", "Count in cents", "--because", "rounding")
    with serving(shop.path) as link, firefox(program) as tab:
        tab.goto(f"{link}#/decisions")
        review_a_record(shop, tab)
        follow_a_regression(shop, tab)
        supervise_an_agent(shop, tab)
    assert tab.complaints == []


def review_a_record(shop, tab):
    tab.click("button", "Edit")
    tab.wait_for("textarea:focus")
    tab.press(*"Typed")
    tab.reload()
    tab.wait_for("textarea", "Typed")
    tab.click("button", "Save")
    tab.click("button", "Promote")
    tab.wait_for("button", "Retire")
    (confirmed,) = shop.path.glob(".repotector/decisions/*.md")
    assert "Typed" in confirmed.read_text()
    tab.click("button", "Undo")
    tab.wait_for(".outcome", "Demoted")
    assert not confirmed.exists()


def follow_a_regression(shop, tab):
    visitor = Visitor(shop, "claude")
    tab.press("3")
    tab.wait_for(".tile", "Pass")
    shop.write({"core/cart.py": "from core.prices import no\n"})
    tab.click("[aria-label=Regressions] a", "core/cart.py:1")
    tab.wait_for("mark", "import no")
    tab.wait_for("[aria-label='Blast radius']", "page.py")
    tab.wait_for("canvas[width]")
    visitor.run("depart", "--summary", "Broke the cart.")
    tab.press("5")
    tab.wait_for(".verified", "core/cart.py:1")


def supervise_an_agent(shop, tab):
    side = shop.add_worktree("../side", "side").write({"core/cart.py": "ours = 1\n"})
    visitor = Visitor(side, "codex")
    visitor.run("claim", "web")
    tab.press("1")
    tab.click(".need a", "Compare")
    tab.wait_for(".hunk pre", "ours = 1")
    tab.click("a", "Open codex")
    tab.wait_for(".diff ins", "ours = 1")
    tab.click(".claims button", "Free")
    tab.wait_for(".outcome", "Freed the claim of codex on web")
    tab.click("textarea")
    tab.press(*"Wait")
    tab.click("button", "Send")
    tab.wait_for("p", "2 messages not yet read")
