"""Private members, prototypes and lasting tests in scripts, Go's parameter types, and Lombok."""

import pytest

from tests.support.symbols import Case

CART = "export class Cart {\n  total() {}\n  constructor(public rate = 1) {}\n}\n"
HIDDEN = {"cart.ts": ("total", "private total")}
OLD_CART = "function Cart() {}\nCart.prototype.total = function () {}\nmodule.exports = Cart\n"
OLD_SHOP = {"cart.js": OLD_CART, "pay.js": "const Cart = require('./cart')\nnew Cart().total()\n"}
INHERITS = "Cart.prototype.sum = 1\nrequire('util').inherits(Cart, require('stream'))\nconst a"
ROLES = """export interface User { name: string }
export interface Admin extends User { level: number }
export function demand(user: User): asserts user is Admin {}
export function isAdmin(user: User): user is Admin { return true }
export declare const user: User
"""
JQUERY = {"a.js": "import $ from 'jquery'\n$('a')\n"}
NO_IMPORT = {"a.js": "export {}\n$('a')\n"}
STORE = """package a
type Key = int
type Row struct{}
type Store interface { Get(id int) }
"""
FAKE = "package a\ntype Fake struct{}\nfunc (Fake) Get(id int) {}\nvar _ Store = Fake{}\n"
GO = {"go.mod": "module a\n", "store.go": STORE, "fake.go": FAKE}


def lombok(header, use, edit, *expected):
    cart = f"import lombok.*;\n{header} class Cart {{ private final int size; }}\n"
    pay = f"class Pay {{ Object it = {use}; }}\n"
    return Case({"Cart.java": cart, "Pay.java": pay}, {"Cart.java": edit}, expected)


def grown(member):
    return "size;", f"size; {member}"


BUILT, MISFIT = "Cart.builder().size(1).build()", "Pay.java:1 wrong-arguments Cart"
REQUIRED, ALL = "@RequiredArgsConstructor", "@Data @AllArgsConstructor"


def paying(use):
    return {"cart.ts": CART, "pay.ts": f"import {{ Cart }} from './cart'\n{use}\n"}


def after(test):
    uses = f"import {{ user, demand, isAdmin }} from './roles'\n{test}\nconst a = 1\n"
    return {"roles.ts": ROLES, "a.ts": uses}, {"a.ts": f"{uses}const b = 2\nlet c = user.level\n"}


CASES = {
    "a method turns private": Case(
        paying("new Cart().total()"), HIDDEN, ["pay.ts:2 missing-member total"]
    ),
    "a constructor's field turns private": Case(
        paying("new Cart().rate"),
        {"cart.ts": ("public", "private")},
        ["pay.ts:2 missing-member rate"],
    ),
    "a key reaches what is private": Case(
        paying("new Cart()['total']()\ntype T = Cart['total']"), HIDDEN
    ),
    "a method leaves a prototype": Case(
        OLD_SHOP, {"cart.js": ("total", "sum")}, ["pay.js:2 missing-member total"]
    ),
    "a prototype may inherit it": Case(OLD_SHOP, {"cart.js": ("Cart.prototype.total", INHERITS)}),
    "an assertion at the top level": Case(*after("demand(user)")),
    "a guard at the top level": Case(*after("if (!isAdmin(user)) throw 1")),
    "no test at the top level": Case(*after("isAdmin"), ["a.ts:5 missing-member level"]),
    "a page loads the library": Case(
        {**JQUERY, "index.html": "<script src='/jquery.min.js'></script>"}, NO_IMPORT
    ),
    "no page loads the library": Case(JQUERY, NO_IMPORT, ["a.js:2 undefined-name $"]),
    "a builder's field": lombok(
        "@Builder", BUILT, ("size", "fullsize"), "Pay.java:1 missing-member size"
    ),
    "a builder grows": lombok("@Builder", BUILT, grown("int more;")),
    "a builder's field gains a prefix": lombok("@Builder", BUILT, ("size", "mSize")),
    "a builder keeps the method": lombok(
        "@Builder",
        BUILT,
        ("size;", "n; static class CartBuilder { CartBuilder size(int a) { return this; } }"),
    ),
    "a required field": lombok(REQUIRED, "new Cart(1)", grown("final int more;"), MISFIT),
    "fields that are not required": lombok(
        REQUIRED, "new Cart(1)", grown("int a; final int b = 1; static final int C;")
    ),
    "one more of all fields": lombok(ALL, "new Cart(1)", grown("int more;"), MISFIT),
    "the old constructor is written out": lombok(
        ALL, "new Cart(1)", grown("int more; Cart(int a) { this(a, 1); }")
    ),
    **{
        f"an interface now takes {name}": Case(GO, {"store.go": ("id int", f"id {name}")}, expected)
        for name, expected in {
            "string": ["fake.go:4 not-implemented Fake"],
            "Row": ["fake.go:4 not-implemented Fake"],
            "Key": [],
        }.items()
    },
}


@pytest.mark.parametrize("case", CASES.values(), ids=CASES)
def test_each_change_and_its_sound_twin(bench, case):
    bench.check(case)
