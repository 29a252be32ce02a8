import base64
import os

from playwright.sync_api import expect

from repotector.operations.ui.export import export
from repotector.ui.page import page as page_of
from repotector.workspace.workspace import Workspace
from tests.support.visits import Visitor


def test_an_export_works_alone_and_holds_nothing_private(shop, look, tmp_path):
    key = "AKIA" + base64.b32encode(bytes(range(40, 90, 5))).decode()
    shop.guard()
    side = shop.add_worktree("../side", "side")
    side.write({"core/cart.py": f'key = "{key}"\n'})
    shop.write({"core/cart.py": "import core.prices\n"})
    shop.write({".repotector/candidate/keys.md": f"---\ntitle: Keys\n---\n## Rule\nUse {key}\n"})
    places = f"{side.path.resolve()}/core/cart.py, {os.environ['HOME']}/notes.txt and /api/orders"
    Visitor(side, "claude").run("depart", "--summary", f"See {places} or bo@example.com")
    Visitor(side, "codex")
    shop.run("ui", "--export", "../out/room.html")
    file = tmp_path / "out/room.html"
    for private in (key, str(tmp_path.parent), "token=", "test@example.invalid", '"user"'):
        assert private not in file.read_text()

    page = look(file, "journal")
    told = "See core/cart.py, …/notes.txt and /api/orders or [e-mail]"
    expect(page.locator("blockquote")).to_have_text(told)
    page.keyboard.press("1")
    page.get_by_role("link", name="Compare").click()
    expect(page.locator(".hunk pre").last).to_contain_text("[redacted")
    page.get_by_role("link", name="Open codex").click()
    expect(page.locator("main")).to_contain_text("A copy holds no diff")
    expect(page.locator("main").get_by_role("button")).to_have_count(0)
    page.keyboard.press("4")
    expect(page.locator(".detail")).to_contain_text("Keys")
    expect(page.locator(".detail").get_by_role("button")).to_have_count(0)
    page = look(file, "map?file=core/prices.py")
    expect(page.get_by_role("region", name="Blast radius").get_by_role("link")).to_have_count(3)
    expect(page.get_by_role("region", name="Tests")).to_contain_text("test_cart.py")


def test_the_page_the_export_and_the_command_line_count_alike(shop, look, tmp_path, monkeypatch):
    go = "package {}\n\n{}\n"
    shop.write(
        {
            "tests/helpers.py": "import core.prices\n",
            "go.mod": "module shop\n",
            "tax/rate.go": go.format("tax", "func Rate() int { return 1 }"),
            "tax/round.go": go.format("tax", "func Round() int { return 1 }"),
            "till/till.go": go.format("till", 'import "shop/tax"\n\nvar Total = tax.Rate()'),
        }
    ).guard(scan={"excludeGlobs": ["core/cart.py"]})
    shop.run("decisions", "add", "Use httpx", "--because", "async", "--confirm")
    shop.run("decisions", "add", "Count in cents", "--because", "rounding", "--paths", "core")
    shop.run("ui", "--export", tmp_path / "whole.html")
    monkeypatch.setattr("repotector.operations.ui.impact._TRACING_SECONDS", 0)
    with Workspace(str(shop.path)) as workspace:
        export(workspace, str(tmp_path / "large.html"), page_of)

    expected = {}
    for path in ("core/prices.py", "tax/round.go"):
        radius = shop.json("blast-radius", path)
        governing = shop.json("decisions", "list", "--paths", path)["total"]
        expected[path] = len(radius["dependents"]), len(radius["tests"]), governing
    assert expected == {"core/prices.py": (3, 1, 2), "tax/round.go": (0, 0, 1)}
    for source in (shop, tmp_path / "whole.html", tmp_path / "large.html"):
        for path, (dependents, tests, governing) in expected.items():
            shown = "" if source == tmp_path / "large.html" else tests
            titles = [f"Blast radius{dependents}", f"Tests{shown}", f"Decisions{governing}"]
            expect(look(source, f"map?file={path}").locator(".side h2")).to_have_text(titles)


def test_an_export_replaces_only_an_earlier_one(shop):
    for _ in range(2):
        assert shop.json("ui", "--export", "room.html")["file"] == "room.html"
    for taken in ("core/cart.py", "core"):
        assert "is no earlier export" in shop.run("ui", "--export", taken, status=2).stderr
    assert shop.git("status", "--porcelain") == "?? room.html"
