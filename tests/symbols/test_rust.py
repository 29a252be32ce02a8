"""What breaks Rust code, and what only looks as if it did."""

import pytest

from tests.support.symbols import Case

CART, IMPLS, PAY = "src/cart.rs", "src/impls.rs", "src/pay.rs"
TYPES = """use std::collections::HashMap;
#[derive(Clone, Default)]
pub struct Item { pub name: String, pub price: u32 }
pub struct Id(pub u32);
pub struct Held<T> { pub inner: T }
pub enum State { Open, Paid(Item), Sent { days: u32 } }
pub struct Cart { pub items: Vec<Item>, pub by_name: HashMap<String, Item> }
pub trait Priced {
    fn price(&self) -> u32;
    fn twice(&self) -> u32 { 2 }
}
pub fn load(id: u32) -> Option<Cart> { None }
"""
METHODS = """use crate::cart::*;
impl Cart {
    pub fn new() -> Self { todo!() }
    pub fn total(&self) -> u32 { 1 }
}
impl Priced for Item { fn price(&self) -> u32 { 1 } }
"""
PRICE = {CART: ("pub price", "pub cost")}
TOTAL = {IMPLS: ("fn total", "fn sum")}


def files(body, top=""):
    """The body stands on line 3 of pay.rs, and `top` on line 1."""
    return {
        "Cargo.toml": '[package]\nname = "shop"\nedition = "2021"\n[dependencies]\nlib = "1"\n',
        "src/lib.rs": "pub mod cart;\nmod impls;\nmod pay;\n",
        CART: TYPES,
        IMPLS: METHODS,
        PAY: f"use crate::cart::*; {top}\nfn pay(c: &Cart, s: State) {{\n{body}\n}}\n",
    }


@pytest.mark.parametrize(
    "body",
    [
        "for it in &c.items { it.price; }",
        "c.items.iter().map(|it| it.price);",
        'if let Some(it) = c.by_name.get("a") { it.price; }',
        "load(1).unwrap().items.first().unwrap().price;",
        "if let State::Paid(it) = s { it.price; }",
        "let held: Held<Box<Item>> = todo!(); held.inner.price;",
        "let (_, it) = (1, Item::default()); it.clone().price;",
        "let it = match s { State::Open => return, State::Paid(it) => it, _ => {} }; it.price;",
        "let it = if true { Item::default() } else { return }; it.price;",
        "let Item { price, .. } = Item::default();",
        "Item { price: 1, ..Default::default() };",
        'println!("{}", c.items[0].price);',
    ],
)
def test_a_lost_field_is_found_through_the_type_of_its_receiver(bench, body):
    bench.check(Case(files(body), PRICE, [f"{PAY}:3 missing-member price"]))


def test_a_glob_of_the_standard_library_brings_its_containers(bench):
    before = files("let m: Arc<Mutex<Cart>>; m.lock().unwrap().total();", "use std::sync::*;")
    bench.check(Case(before, TOTAL, [f"{PAY}:3 missing-member total"]))


@pytest.mark.parametrize(
    ("body", "change", "expected"),
    [
        ("Cart::new().total();", TOTAL, "missing-member total"),
        ("c.total();", {IMPLS: ("total(&self", "total(&self, tax: u32")}, "wrong-arguments total"),
        ("c;", {PAY: ("c;", "use std::io::Write; c.sum();")}, "missing-member sum"),
        ("load(1)?.total();", {**TOTAL, CART: TYPES + "lib::make!();"}, "missing-member total"),
        ("load(1);", {CART: ("id: u32", "")}, "wrong-arguments load"),
        ("Id(1);", {CART: ("(pub u32", "(pub u32, pub u32")}, "wrong-arguments Id"),
        ("Held { inner: 1 };", {CART: ("inner: T", "inner: T, pub n: u8")}, "wrong-arguments Held"),
        (
            "if let State::Sent { days } = s {}",
            {CART: ("days: u32", "days: u32, by: u8")},
            "wrong-arguments Sent",
        ),
        (
            "match s { State::Open | State::Paid(_) => {} State::Sent { .. } => {} }",
            {CART: ("Open,", "Open, Lost,")},
            "not-implemented State",
        ),
        (
            "use std::fs; fs::read(1);",
            {PAY: ("use std::fs;", "")},
            "undefined-name fs",
        ),
        ("let n = 1; n + 1;", {PAY: ("let n = 1;", "")}, "undefined-name n"),
        (
            "use std::fs::File; File::open(1);",
            {PAY: ("use std::fs::File;", "")},
            "undefined-name File",
        ),
    ],
)
def test_a_use_that_no_longer_fits_is_blocked(bench, body, change, expected):
    bench.check(Case(files(body), change, [f"{PAY}:3 {expected}"]))


@pytest.mark.parametrize(
    "change",
    [
        ("fn price(&self) -> u32;", "fn price(&self) -> u32; fn tax(&self);"),
        ("fn price(&self) -> u32;", "fn price(&self, tax: u32) -> u32;"),
        ("fn price(&self) -> u32;", ""),
    ],
)
def test_an_impl_has_to_follow_its_trait(bench, change):
    bench.check(Case(files(""), {CART: change}, [f"{IMPLS}:6 not-implemented Priced"]))


def appended(text):
    return {**TOTAL, CART: TYPES + text}


@pytest.mark.parametrize(
    ("body", "change"),
    [
        ("c.total();", appended("impl Cart { pub fn total(&self) {} }")),
        ("c.total();", appended("pub trait Sum { fn total(&self) {} }\nimpl<T> Sum for T {}")),
        ("c.total();", appended("lib::totals!(Cart);")),
        ("c.total();", appended("impl lib::Totals for Cart {}")),
        (
            "c.total();",
            appended(
                "impl Id { pub fn total(&self) {} }\n"
                "impl std::ops::Deref for Cart { type Target = Id; fn deref(&self) -> &Id {} }"
            ),
        ),
        ("c.total();", {**TOTAL, CART: ("pub struct Cart", "#[derive(Totals)] pub struct Cart")}),
        ("let c = lib::cart(); c.len();", TOTAL),
        ("Held { inner: 1 };", {CART: ("inner: T", "inner: T, #[cfg(windows)] pub n: u8")}),
        ("match s { State::Open => {} _ => {} }", {CART: ("Open,", "Open, Lost,")}),
        ("", {CART: ("fn twice", "fn tax(&self) {} fn twice")}),
        ("", {PAY: ("{\n", "{ let p: std::pin::Pin<&mut Cart>; p.get_unchecked_mut();\n")}),
        ("", {IMPLS: ("pub fn new", "pub const fn new"), PAY: ("{\n", "{ Cart::new();\n")}),
        ("", {PAY: ("fn pay", "#[cfg(a)] mod m { use lib::A; type B = A; } mod m {} fn pay")}),
        ("", {PAY: ("fn pay", "struct A<T: Into<Self>>(T); fn pay")}),
        ("", {"tests/ui/refused.rs": "fn f() {} fn main() { f(1); }"}),
        ("", {PAY: ("{\n", "{ use lib::Tap; c.tap(); Cart::tapped();\n")}),
        ("", {CART: TYPES + "pub use lib::Tap; // Tap it.", PAY: ("{\n", "{ c.tap();\n")}),
        ("", {PAY: ("{\n", "{ lib::declare!(n); n + 1;\n")}),
        ("", {PAY: ("fn pay", "#[cfg(unix)] fn f() {} #[cfg(windows)] fn f() {} fn pay")}),
    ],
)
def test_a_compatible_or_unsure_change_is_silent(bench, body, change):
    bench.check(Case(files(body), change))


def test_a_merge_of_a_new_field_and_a_new_literal_is_blocked(bench):
    ours, theirs = {CART: ("inner: T", "inner: T, pub n: u8")}, {PAY: ("c;", "Held { inner: 1 };")}
    bench.check(Case(files("c;"), ours, [f"{PAY}:3 wrong-arguments Held"], theirs))


def test_a_merge_that_defines_a_function_twice_is_blocked(bench):
    ours, theirs = {PAY: ("fn pay", "fn f() {} fn pay")}, {PAY: ("c;\n}", "c;\n}\nfn f() {}")}
    bench.check(Case(files("c;"), ours, [f"{PAY}:5 duplicate f"], theirs))


def test_users_of_a_method_keep_guesses_apart(bench):
    found = bench.users(files("c.total();\nlib::cart().total();"), IMPLS, "Cart.total")
    assert found == {"certain": [f"{PAY}:3"], "guessed": [f"{PAY}:4"]}
