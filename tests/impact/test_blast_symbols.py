"""Which definitions changed, and who uses them."""

import pytest

from tests.support.mcp import connect

TAX = """
    def rate(region):
        return 1


    def exempt(item):
        return False


    class Levy:
        def __init__(self, amount):
            self.amount = amount

        def total(self):
            return self.amount
"""


def users(repo, *arguments):
    answer = repo.json("blast-radius", *arguments)
    return {(each["path"], each["line"]) for each in answer["users"]}


def guesses(repo, *arguments):
    answer = repo.json("blast-radius", *arguments)
    return {(each["path"], each["line"]) for each in answer["guesses"]}


def changes(answer):
    return {each["symbol"]: each["change"] for each in answer["definitions"]}


@pytest.fixture
def shop(repo):
    return repo.commit(
        {
            "shop/__init__.py": "from .tax import rate as tax_rate\nfrom .tax import *",
            "shop/tax.py": TAX,
            "shop/cart.py": "from shop.tax import rate\n\n\ndef price():\n    return rate(1)",
            "shop/gift.py": "from shop.tax import exempt\n\nFREE = exempt(1)",
        }
    )


def test_the_diff_says_how_each_definition_changed(shop):
    edited = TAX.replace("(region)", "(region, year)").replace("exempt", "is_free")
    shop.write({"shop/tax.py": edited.replace("return self.amount", "return 2")})
    answer = shop.json("blast-radius")
    assert changes(answer) == {
        "exempt": "removed",
        "rate": "signature",
        "Levy.total": "body",
        "is_free": "added",
    }
    assert [(each["path"], each["line"], each["symbol"]) for each in answer["users"]] == [
        ("shop/gift.py", 3, "exempt"),
        ("shop/cart.py", 5, "rate"),
        ("shop/__init__.py", 1, "rate"),
    ]
    reply = shop.run("blast-radius").stdout
    assert "`def rate(region)` is now `def rate(region, year)`" in reply
    assert "shop/cart.py:5 uses rate" in reply and "by distance" not in reply
    assert "1 shop/cart.py" in shop.run("blast-radius", "--transitive").stdout


def test_layout_and_line_endings_change_no_signature(shop):
    edited = TAX.replace("(region)", "(\n        region,\n    )")
    assert changes(shop.write({"shop/tax.py": edited}).json("blast-radius")) == {"rate": "body"}
    shop.git("checkout", ".")
    saved = b"\xef\xbb\xbf" + shop.read("shop/tax.py").replace("\n", "\r\n").encode()
    assert changes(shop.write({"shop/tax.py": saved}).json("blast-radius")) == {}


def test_a_long_signature_is_compared_to_its_end_and_shows_no_secret(repo):
    header = f"def f({', '.join(f'argument_{n}' for n in range(40))}"
    token = "ghp_" + "a8Kq2Lm9Xw4Rt7Yp1Zs6Vb3Nc5Hd0Jf8Gu2E"
    repo.commit({"a.py": f"{header}): pass\ndef g(): pass"})
    repo.write({"a.py": f"{header}, more): pass\ndef g(key='{token}'): pass"})
    assert changes(repo.json("blast-radius")) == {"f": "signature", "g": "signature"}
    assert token not in repo.run("blast-radius").stdout + repo.run("blast-radius", "--json").stdout


def test_python_uses_follow_aliases_modules_stars_and_re_exports(shop):
    spellings = {
        "alias.py": "from shop.tax import rate as r\nr(1)",
        "barrel.py": "from shop import tax_rate\ntax_rate(1)",
        "star.py": "from shop import *\nrate(1)",
        "module.py": "from shop import tax\ntax.rate(1)",
        "dotted.py": "import shop.tax\nshop.tax.rate(1)",
        "package.py": "import shop as s\ns.tax.rate(1)",
        "inner.py": "def f(): from shop.tax import rate; \\\n  rate(1)",
        "default.py": "from shop.tax import rate\ndef f(rate=rate): pass",
        "text.py": "from shop.tax import rate\nx = f'{rate(1)}'",
        "forward.py": "from shop.tax import rate\ndef f(x: 'list[rate]'): pass",
    }
    found = users(shop.write(spellings), "--symbol", "rate")
    assert found == {(path, 2) for path in spellings} | {
        ("shop/cart.py", 5),
        ("shop/__init__.py", 1),
    }


def test_a_python_namesake_is_no_use(shop):
    shop.write(
        {
            "other.py": "def rate(): pass\nrate()",
            "elsewhere.py": "from other import rate\nfrom shop import tax\nrate()",
            "hidden.py": """
                from shop import tax
                from shop.tax import *
                def a(rate): return rate
                def b(tax): return tax.rate
                def c():
                    from other import rate
                    return rate()
                def d(x):
                    for rate in x: print(rate)
                e = [rate for rate in ()], dict(rate=1), "rate", d.rate  # rate
                class F:
                    rate = 1
                    double = rate * 2
            """,
        }
    )
    found = users(shop, "shop/tax.py", "--symbol", "rate")
    assert found == {("shop/cart.py", 5), ("shop/__init__.py", 1)}
    assert users(shop, "--symbol", "other.py:rate") == {
        ("other.py", 2),
        ("elsewhere.py", 3),
        ("hidden.py", 7),
    }
    assert users(shop, "--symbol", "shop.tax.rate") == found


def test_a_method_has_users_by_type_and_guesses_by_name(shop):
    shop.write(
        {
            "pay.py": """
                from shop import Levy
                class Bill:
                    def total(self): return 0
                    def show(self): return self.total()
                def pay(levy):
                    return levy.total()
                Levy(1)
            """,
            "stranger.py": "def f(order): return order.total()",
            "far.py": "import pay",
            "duty.py": "from shop.tax import Levy\nclass Duty(Levy): pass",
            "port.py": "from duty import Duty\nDuty(1).total()",
        }
    )
    assert users(shop, "--symbol", "Levy.total") == {("port.py", 2)}
    assert guesses(shop, "--symbol", "Levy.total") == {("pay.py", 6), ("stranger.py", 1)}
    assert users(shop, "--symbol", "Levy.__init__") == {("pay.py", 7), ("port.py", 2)}
    assert "pay.py:6 may use Levy.total" in shop.run("blast-radius", "--symbol", "total").stdout


def test_typescript_uses_follow_barrels_defaults_and_namespaces(repo):
    spellings = {
        "named.ts": "import { vat } from './lib'\nvat()",
        "star.ts": "import { rate as r } from './lib'\nr()",
        "space.ts": "import * as lib from './lib'\nlib.tax.rate()",
        "taken.ts": "import * as lib from './lib'\nconst { vat } = lib",
        "first.tsx": "import Anything from './lib/tax'\nconst a = <Anything></Anything>",
        "type.ts": "import type { vat } from './lib'\nlet a: typeof vat",
        "late.js": "async function f() { const { rate } = await import('./lib/tax')\nrate() }",
        "then.js": "import('./lib/tax').then((m) => {\nm.rate() })",
        "old.js": "const tax = require('./lib/tax')\ntax.rate()",
        "Page.vue": "<script setup>import { vat } from './lib'\nvat()</script>",
    }
    repo.write(spellings).write(
        {
            "lib/tax.ts": "export function rate() {}\nexport default rate",
            "lib/index.ts": "export { rate as vat } from './tax'\nexport * from './tax'\n"
            "export * as tax from './tax'",
            "hidden.ts": """
                import * as lib from './lib'
                const a = (lib) => lib.rate, b = { rate: 1 }
                function c() { { var lib = 1 } return lib.vat }
                try {} catch ({ lib }) { lib.rate }
                for (const lib of []) lib.rate
            """,
        }
    )
    expected = {(path, 2) for path in [*spellings, "lib/tax.ts"]} | {("lib/index.ts", 1)}
    assert users(repo, "--symbol", "rate") == expected
    assert users(repo, "lib/index.ts", "--symbol", "vat") == expected


def test_a_lost_export_is_a_removal_and_a_new_field_is_a_new_signature(repo):
    tax = "export const a = 1\nexport const b = a\nexport interface C {\n  x: 1\n}\n"
    repo.commit(
        {
            "tax.ts": tax,
            "index.ts": "export { a, b } from './tax'\nexport type { C } from './tax'",
            "app.ts": "import { a, b, C } from './index'\nf(a)\nf(b)\nlet c: C",
        }
    )
    repo.write({"tax.ts": tax.replace("export const a", "const a").replace("x: 1", "x: 2")})
    assert changes(repo.json("blast-radius")) == {"a": "removed", "C": "signature", "C.x": "body"}
    assert users(repo) == {("app.ts", 2), ("app.ts", 4), ("index.ts", 1), ("index.ts", 2)}
    repo.write({"tax.ts": tax, "index.ts": "export type { C, a } from './tax'"})
    assert users(repo) == {("app.ts", 3)}


def test_the_users_of_a_deleted_file_are_at_their_present_lines(shop):
    shop.write({"shop/tax.py": None, "shop/cart.py": "\n\n" + shop.read("shop/cart.py")})
    assert users(shop) == {("shop/cart.py", 6), ("shop/gift.py", 3), ("shop/__init__.py", 1)}
    assert changes(shop.json("blast-radius", "--symbol", "exempt")) == {"exempt": "removed"}


def test_a_syntax_error_removes_nothing(shop):
    answer = shop.write({"shop/tax.py": TAX.replace("(region):", "(region")}).json("blast-radius")
    assert "removed" not in changes(answer).values()
    assert answer["incomplete"]


GO = {
    "go.mod": "module shop\n",
    "tax/rate.go": "package tax\n\nfunc Rate() int { return 1 }\n",
    "tax/levy.go": "package tax\n\nfunc Levy() int { return 2 }\n",
    "tax/sum.go": "package tax\n\nfunc sum() int { return Rate() }\n",
    "a/a.go": 'package a\n\nimport t "shop/tax"\n\nvar A = t.Rate()\n',
    "b/b.go": 'package b\n\nimport "shop/tax"\n\nvar B = tax.Levy()\n',
}


def test_go_is_narrowed_by_name_and_sees_its_own_package(repo):
    answer = repo.commit(GO).json("blast-radius", "tax/rate.go")
    assert {each["path"] for each in answer["dependents"]} == {"tax/sum.go", "a/a.go"}
    expected = {("tax/sum.go", 3), ("a/a.go", 5)}
    assert users(repo, "--symbol", "tax.Rate") == expected
    assert users(repo.write({"tax/rate.go": "package tax\n"})) == expected
    moved = GO["tax/levy.go"] + "\nfunc Rate() int { return 1 }\n"
    assert users(repo.write({"tax/levy.go": moved})) == set()


def test_java_rust_and_c_have_users_too(repo):
    repo.write(
        {
            "src/a/Tax.java": "package a;\npublic class Tax { public int rate() { return 1; } }",
            "src/b/Cart.java": "package b;\nimport a.Tax;\nclass Cart {\n"
            "  int f(Tax tax) {\n    return tax.rate(); } }",
            "src/b/Till.kt": "package b\nimport a.Tax\nfun f(tax: Tax) =\n  tax.rate()\n",
            "Cargo.toml": '[package]\nname = "shop"\nedition = "2021"',
            "src/lib.rs": "mod levy;\nmod cart;\npub use levy::due as owed;",
            "src/levy.rs": "pub fn due() {}",
            "src/cart.rs": "use crate::owed;\nfn f() {\n    owed() }",
            "fee.h": "int fee(void);",
            "fee.c": '#include "fee.h"\nint fee(void) { return 1; }',
            "main.c": '#include "fee.h"\nint main() {\n  return fee(); }',
            "own.c": "static int fee(void) { return 2; }\nint g() { return fee(); }",
        }
    )
    assert users(repo, "--symbol", "Tax.rate") == {("src/b/Cart.java", 5)}
    assert guesses(repo, "--symbol", "Tax.rate") == {("src/b/Till.kt", 4)}
    assert users(repo, "--symbol", "due") == {("src/cart.rs", 3), ("src/lib.rs", 3)}
    assert users(repo, "fee.c", "--symbol", "fee") == {("main.c", 3)}


def test_an_unknown_symbol_is_an_error(shop):
    failed = shop.run("blast-radius", "shop/tax.py", "--symbol", "rte", status=2)
    assert 'did you mean "rate"' in failed.stderr
    for name in ("--help", ".", "a\nb"):
        assert (
            "no definition named" in shop.run("blast-radius", f"--symbol={name}", status=2).stderr
        )


def test_symbols_and_chains_over_mcp(shop):
    with connect(shop) as agent:
        agent.handshake()
        assert "shop/cart.py:5 uses rate" in agent.call("blast_radius", symbol="rate")
        chain = agent.call("blast_radius", changedFiles=["shop/tax.py"], why="shop/gift.py")
        assert "shop/gift.py:1 imports shop/tax.py" in chain
        shop.write({"shop/cart.py": "from shop import tax\ntax.rate(2)"})
        assert "shop/cart.py:2 uses rate" in agent.call("blast_radius", symbol="rate")


def test_a_member_is_used_by_its_bare_name_where_it_is_opened_or_inherited(repo):
    call = "  int go() { return rate(); }\n}"
    repo.commit(
        {
            "s/Tax.java": "package s;\npublic class Tax {\n  public static int rate() {}\n}",
            "s/Heir.java": "package s;\nclass Heir extends Tax {\n" + call,
            "o/Open.java": "package o;\nimport static s.Tax.*;\nclass Open {\n" + call,
            "o/Own.java": "package o;\nimport static s.Tax.*;\nclass Own {\nint rate() {}\n" + call,
        }
    )
    found = repo.json("blast-radius", "--symbol", "Tax.rate")["users"]
    assert [(u["path"], u["line"]) for u in found] == [("o/Open.java", 4), ("s/Heir.java", 3)]


def test_a_removed_name_that_a_string_still_spells_is_pointed_out(repo):
    strings = 'patch("shop.tax.rate")\npatch("other.tax.rate")\nrun("shop.tax:rate")'
    repo.commit({"src/shop/tax.py": "def rate(): ...", "test_a.py": strings})
    assert repo.write({"src/shop/tax.py": "A = 1"}).json("blast-radius")["incomplete"] == [
        "a removed name is still spelled in a string: test_a.py:1, test_a.py:3",
        "calls are not traced past src/shop/tax.py, so the list of tests errs wide",
    ]


def test_the_difference_in_a_long_signature_is_shown(repo):
    start = "def f(" + ", ".join(f"argument_{number}" for number in range(10))
    repo.commit({"a.py": f"{start}, old): ..."}).write({"a.py": f"{start}, new): ..."})
    text = repo.run("blast-radius").stdout
    assert "old)` is now `…" in text
    assert "new)`" in text


CART = """
    from dataclasses import dataclass
    @dataclass
    class Cart:
        size: int
        owner: str
        def grow(self): return self.size
"""


def test_a_field_has_users_and_a_new_one_concerns_those_that_build_the_class(repo):
    app = "from a import Cart\nc = Cart(size=1)\nc.owner\nc.size"
    repo.commit({"a.py": CART, "app.py": app})
    of_size = {("a.py", 6), ("app.py", 2), ("app.py", 4)}
    assert users(repo, "--symbol", "Cart.size") == of_size
    repo.write({"a.py": CART.replace("size: int", "count: int")})
    answer = repo.json("blast-radius")
    assert changes(answer) == {"Cart.size": "removed", "Cart": "signature", "Cart.count": "added"}
    assert {(u["path"], u["line"]) for u in answer["users"] if u["symbol"] != "Cart"} == of_size


def test_a_method_that_moves_to_a_base_class_leaves_no_users_behind(repo):
    before = "class A:\n    x = 1\nclass B(A):\n    def go(self): ..."
    repo.commit({"a.py": before, "app.py": "from a import B\nB().go()"})
    repo.write({"a.py": "class A:\n    x = 1\n    def go(self): ...\nclass B(A):\n    ..."})
    assert "B.go" not in {each["symbol"] for each in repo.json("blast-radius")["users"]}


def test_the_users_of_a_very_popular_name_are_placed_by_their_imports(repo):
    user = "from tax import rate\n\n\ndef price():\n    return rate(1)\n"
    repo.commit({"tax.py": TAX, "test_cart.py": "import cart0"})
    repo.commit({f"cart{number}.py": user for number in range(1001)})
    repo.write({"tax.py": TAX.replace("return 1", "return 2")})
    answer = repo.json("blast-radius")
    assert {user["line"] for user in answer["users"]} == {1}
    assert len(answer["users"]) == 1001
    assert [test["path"] for test in answer["tests"]] == ["test_cart.py"]
    assert "users of rate are placed by their imports" in answer["incomplete"][0]
    assert {line for _, line in users(repo, "--symbol", "rate")} == {5}
