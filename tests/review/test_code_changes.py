"""What a review says of the code."""

import pytest

from repotector.operations.review.signatures import signature_change
from tests.support.landing import FILES

TAX = FILES["tax.py"]
SLUG = """
import re


def slugify(title):
    words = re.findall(r"[a-z0-9]+", title.lower())
    if not words:
        raise ValueError("empty")
    return "-".join(words[:8])
"""
SAME_AS_SLUG = '''
import re


def make_key(name: str) -> str:
    """A key for URLs."""
    parts = re.findall(r'[a-z0-9]+', name.lower())  # letters and digits
    if not parts:
        raise ValueError(
            "empty",
        )
    return "-".join(parts[:8])
'''
UNLIKE_SLUG = """
import re


def words_in(title):
    counts = {}
    for word in re.findall(r"[a-z0-9]+", title.lower()):
        counts[word] = counts.get(word, 0) + 1
    return ", ".join(sorted(counts))
"""
LONG = "def total(cart: Cart, currency: Currency"
APP = "from flask import Flask\n\napp = Flask(__name__)\n"


def route(path, name, answer=1):
    return f"\n\n@app.get('{path}')\ndef {name}():\n    return {answer}\n"


def listed(rows, *keys):
    return [tuple(row[key] for key in keys) for row in rows]


def test_public_definitions_come_with_their_users_outside_the_diff(shop):
    use = "from tax import parse\n\nparse('1')\n"
    shop.commit({"cart.py": use, "till.py": use, "old.py": SLUG})
    tax = TAX.replace("(text):", "(text, base=10):") + "\n\ndef _own(): ...\n\n\ndef vat(): ...\n"
    shop.branch("work", {"tax.py": tax, "till.py": use + "# seen\n", "old.py": None, "s.py": SLUG})
    found = shop.review("work")
    assert listed(found["definitions"], "symbol", "change", "users") == [
        ("parse", "signature", [{"path": "cart.py", "line": 3}]),
        ("vat", "added", []),
    ]
    assert ("s.py", "moved") in listed(found["files"], "path", "change")
    assert found["readFirst"][0]["path"] == "tax.py"
    assert "signature of parse, used by 1 other file" in found["readFirst"][0]["reason"]


def test_private_members_and_unexported_names_are_left_out(shop):
    cart = "function own() {{ return {0}; }}\nexport class Cart {{\n"
    cart += "  private tidy() {{ return {0}; }}\n  total() {{ return {0}; }}\n}}\n"
    sources = {
        "a.go": "package a\ntype T int\nfunc (T) Up() int {{ return {0} }}\n"
        "func (T) low() int {{ return {0} }}\n",
        "A.java": "public class A {{\n  public int up() {{ return {0}; }}\n"
        "  private int priv() {{ return {0}; }}\n}}\n",
        "a.rs": "pub struct S;\nimpl S {{\n  pub fn up() -> u8 {{ {0} }}\n"
        "  fn low() -> u8 {{ {0} }}\n}}\n",
        "cart.ts": cart,
    }
    before, after = ({path: text.format(n) for path, text in sources.items()} for n in (1, 2))
    found = shop.review(shop.commit(before).branch("work", after))["definitions"]
    assert {each["symbol"] for each in found} == {"T.Up", "A.up", "S.up", "Cart.total"}


def test_routes_migrations_dependencies_and_decisions(shop):
    adr = "# 1. {}\n\n## Status\n\nAccepted\n\n## Decision\n\nWe will.\n"
    rule = "---\ntype: decision\ntitle: Thin views\nscope: [app.py]\n---\nKeep views thin.\n"
    shop.commit(
        {
            "app.py": APP + route("/orders", "orders") + route("/old", "old") + route("/s", "same"),
            "web/api.js": "fetch('/old');\n",
            "mail.py": "import requests\n",
            "requirements.txt": "flask\nrequests==1.0\n",
            ".repotector/decisions/thin-views.md": rule,
        }
    )
    routes = route("/orders", "orders", 2) + route("/s", "same") + route("/new", "new")
    changes = {
        "app.py": APP + routes,
        "requirements.txt": "flask\nrequests==2.0\nrich>=13\n",
        "migrations/0001_orders.sql": "create table orders ();\n",
        "docs/adr/0001-use-rich.md": adr.format("Use rich"),
    }
    found = shop.review(shop.branch("work", changes))
    assert listed(found["routes"], "change", "route", "users") == [
        ("removed", "GET /old", [{"path": "web/api.js", "line": 1}]),
        ("edited", "GET /orders", []),
        ("added", "GET /new", []),
    ]
    assert listed(found["migrations"], "change", "path") == [
        ("added", "migrations/0001_orders.sql")
    ]
    assert "added rich >=13 in requirements.txt" in found["text"]
    assert "==1.0 -> ==2.0 in requirements.txt; imported at mail.py:1" in found["text"]
    assert listed(found["decisions"], "change", "files") == [("added", []), ("applies", ["app.py"])]


def test_code_that_no_test_reaches(shop):
    functions = {
        "inner": "1",
        "outer": "inner()",
        "lonely": "only_for_lonely()",
        "only_for_lonely": "2",
    }
    tax = TAX + "".join(f"\n\ndef {n}():\n    return {value}\n" for n, value in functions.items())
    test = "import tax\n\n\ndef test_it():\n    assert tax.outer()\n"
    found = shop.review(shop.branch("work", {"tax.py": tax, "test_outer.py": test}))
    assert listed(found["untested"], "symbol") == [("lonely",), ("only_for_lonely",)]


@pytest.mark.parametrize(("new", "repeats"), [(SAME_AS_SLUG, True), (UNLIKE_SLUG, False)])
def test_a_new_function_that_repeats_one_here_or_on_a_live_branch(shop, new, repeats):
    shop.branch("work", {"keys.py": new})
    other = shop.add_worktree("../other", "other").write({"text.py": SLUG})
    original = {"path": "text.py", "line": 4, "symbol": "slugify"}
    found = listed(shop.review("work")["duplicates"], "original", "branch")
    assert found == [(original, "other")] * repeats
    other.write({"text.py": None})
    shop.commit({"text.py": SLUG}).branch("work", {"keys.py": new})
    found = listed(shop.review("work")["duplicates"], "original", "branch")
    assert found == [(original, "")] * repeats


@pytest.mark.parametrize(
    ("before", "after", "words"),
    [
        ("f(a)", "f(a, b)", "`f(a)` -> `f(a, b)`"),
        (f"{LONG}, a: int)", f"{LONG}, a: int, b: str)", "its signature gains `b: str`"),
        (f"{LONG}, a: int)", f"{LONG}, a: str)", "its signature has `str` for `int`"),
        (f"{LONG}, b, c, d): Promi…", f"{LONG}, c, d): Promise<…", "its signature loses `b`"),
    ],
)
def test_a_long_signature_is_told_by_its_difference(before, after, words):
    assert signature_change(before, after) == words


def test_in_a_large_repository_a_new_body_is_placed_by_imports(shop, monkeypatch):
    monkeypatch.setattr("repotector.symbols.usage.SMALL", 1)
    cart = "class Cart:\n    def total(self):\n        return {}\n\n    def add(self{}): ...\n"
    use = "from cart import Cart\n\nCart().add()\n"
    shop.commit({"cart.py": cart.format(1, ""), "till.py": use, "other.py": "import cart\n"})
    found = shop.review(shop.branch("work", {"cart.py": cart.format(2, ", n=1")}))
    assert listed(found["definitions"], "symbol", "byImports", "users") == [
        ("Cart.add", False, [{"path": "till.py", "line": 3}]),
        ("Cart.total", True, [{"path": "till.py", "line": 0}]),
    ]
    assert "Cart.total: changed inside; its class is used at till.py" in found["text"]


def test_a_migration_is_told_only_as_one_and_other_literals_make_no_repeat(shop):
    def script(number, parent, name="upgrade"):
        head = f"from alembic import op\n\nrevision = 'r{number}'\ndown_revision = {parent!r}\n"
        column = f"sa.Column('c{number}', sa.String(80), nullable=True)"
        return f"{head}\n\ndef {name}():\n    op.add_column('users', {column})\n"

    first, second = "migrations/versions/r1.py", "migrations/versions/r2.py"
    shop.commit({first: script(1, None), "one.py": script(1, None, "add_one")})
    changes = {second: script(2, "r1"), "two.py": script(3, None, "add_two")}
    found = shop.review(shop.branch("work", changes))
    assert listed(found["migrations"], "path") == [(second,)]
    assert {each["path"] for each in found["definitions"] + found["untested"]} == {"two.py"}
    assert found["duplicates"] == []
