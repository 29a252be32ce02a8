from playwright.sync_api import expect

from tests.support.repos import code_lines
from tests.support.room import PHONE, button, serious_faults
from tests.support.visits import Visitor

LAYERS = [{"name": name, "paths": [f"{name}/**"], "mayImport": []} for name in ("web", "core")]
# Each view, and what shows that it is all there.
VIEWS = {
    "map?by=debt": "[aria-label=Regressions]",
    "map?file=core/back.py&line=1": ".side:has(mark, .finding) [aria-label=Tests]",
    "map?tab=contexts": ".finding",
    "gates": ".finding",
    "journal": ".finding",
    "decisions": ".detail",
}
OVERFLOWS = "main => main.scrollWidth > main.clientWidth"


def test_axe_finds_nothing_serious_and_no_view_overflows_a_phone(shop, look):
    shop.write({"paid.py": code_lines(400)}).guard(boundedContexts=LAYERS)
    shop.run("decisions", "add", "Count in cents", "--because", "rounding", "--paths", "core")
    visitor = Visitor(shop, "claude")
    shop.write({"core/back.py": "import web.page\n", "paid.py": ""})
    visitor.run("depart", "--summary", "Done.")
    faults = []
    for view, last in VIEWS.items():
        page = look(shop, view)
        page.set_viewport_size(PHONE)
        expect(page.locator(last).first).to_be_visible()
        expect(page.locator(".status")).to_have_text("Live")
        assert not page.locator("main").evaluate(OVERFLOWS), view
        faults += serious_faults(page)
    button(page, "Promote").click()
    button(page, "Edit").click()
    page.get_by_role("textbox").fill("---")
    button(page, "Save").click()
    expect(page.locator(".outcome")).to_contain_text("Not done")
    faults += serious_faults(page)
    assert not faults, "\n".join(faults)

    page.emulate_media(color_scheme="dark")
    expect(page.locator("html")).to_have_css("background-color", "rgb(17, 18, 20)")
    button(page, "Switch between light and dark").click()
    page.reload()
    expect(page.locator("html")).to_have_css("background-color", "rgb(247, 247, 248)")
