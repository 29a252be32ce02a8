import pytest

from tests.support.resolving import links, outline, purposes, unresolved

PACKAGE = '[package]\nname = "{}"\nedition = "2021"\n'
LIB, TAX, RATE, USER = "src/lib.rs", "src/tax/mod.rs", "src/tax/rate.rs", "src/user.rs"
SHOP = {
    "Cargo.toml": PACKAGE.format("my-shop") + '[dependencies]\nserde = "1"\n',
    LIB: "#[macro_use] mod macros; pub mod tax; mod user;",
    "src/macros.rs": "macro_rules! shout { () => {} }",
    TAX: "mod rate; pub use self::rate::{rate, Rate as Percent};",
    RATE: "pub struct Rate; pub fn rate() {}",
    USER: "",
}


def test_mod_declares_files(repo):
    repo.write({**SHOP, USER: '#[path = "odd.rs"] mod a; mod inner { mod b; }'})
    repo.write({"src/odd.rs": "", "src/user/inner/b.rs": "use super::super::super::tax::rate;"})
    assert set(links(repo, USER)) == {"src/odd.rs", "src/user/inner/b.rs"}
    assert links(repo, "src/user/inner/b.rs")[RATE] == {"rate"}


@pytest.mark.parametrize(
    ("code", "taken"),
    [
        ("use crate::tax::Percent;", {RATE: {"Rate"}, TAX: {"Percent"}}),
        ("fn f() { super::tax::Percent::new(); }", {RATE: {"Rate", "Rate.new"}, TAX: {"Percent"}}),
        ("use crate::tax::*; fn f() { dbg!(rate()); }", {RATE: {"rate"}, TAX: {"*"}}),
        ("use crate::tax::*; fn f(rate: u8) { rate; }", {TAX: {"*"}}),
        ("fn f() { use crate::tax; tax::rate(); }", {RATE: {"rate"}, TAX: {"rate"}}),
        ("fn f() { shout!(); }", {"src/macros.rs": {"shout"}}),
        ("cfg_if! { if #[cfg(unix)] { use crate::tax; } else { fn f() {} } }", {TAX: set()}),
        ('// crate::tax::rate\nfn f() { rate("crate::tax"); std::mem::drop(1); }', {}),
    ],
)
def test_paths_lead_to_definitions(repo, code, taken):
    assert links(repo.write({**SHOP, USER: code}), USER) == taken
    assert unresolved(repo) == set()


def test_workspaces(repo):
    repo.write({f"shop/{path}": text for path, text in SHOP.items()})
    repo.write(
        {
            "Cargo.toml": '[workspace.dependencies]\nmy-shop = { path = "shop" }',
            "app/Cargo.toml": PACKAGE.format("app") + "[dependencies]\nmy-shop.workspace = true",
            "app/src/main.rs": "use my_shop::tax::rate;",
            "shop/tests/tax.rs": "use my_shop::tax::rate; use serde::Serialize;",
        }
    )
    for path in ("app/src/main.rs", "shop/tests/tax.rs"):
        assert links(repo, path)[f"shop/{RATE}"] == {"rate"}
    assert repo.atlas()["shop/tests/tax.rs"]["external"] == ["serde"]


def test_globs_may_form_a_circle(repo):
    repo.write({**SHOP, TAX: "pub use crate::user::*; mod rate; pub use rate::*;"})
    repo.write({USER: "pub use crate::tax::*; fn f(rate: Rate, other: Other) {}"})
    assert links(repo, USER)[RATE] == {"Rate"}


@pytest.mark.parametrize(
    ("change", "broken"),
    [
        ({RATE: "pub struct Rate;"}, {(TAX, "self::rate::rate")}),
        ({RATE: None}, {(TAX, "rate")}),
        ({USER: "fn f() { crate::tax::gone(); }"}, {(USER, "crate::tax::gone")}),
        ({USER: "fn f() { quote!(crate::tax::gone()); }"}, set()),
        ({USER: '#[cfg(feature = "x")] mod gone;'}, set()),
        ({RATE: "pub struct Rate; make!(rate);"}, set()),
        ({RATE: "pub use serde::*;"}, set()),
        ({RATE: "#[derive(Builder)] pub struct Rate;"}, set()),
        ({"samples/loose.rs": "use crate::gone; mod absent;"}, set()),
    ],
)
def test_only_what_is_surely_gone_is_unresolved(repo, change, broken):
    assert unresolved(repo.write(SHOP)) == set()
    assert unresolved(repo.write(change)) == broken


def test_a_derive_macro_offers_a_name_that_its_text_does_not_define(repo):
    repo.write({**SHOP, USER: "use crate::tax::Serialize;", TAX: "#[derive(Serialize)] struct A;"})
    assert unresolved(repo) == {(USER, "crate::tax::Serialize")}
    repo.write({TAX: "#[proc_macro_derive(Serialize)] pub fn derive_it() {}"})
    assert unresolved(repo) == set()


def test_facts_of_a_file(repo):
    code = """
        //! Carts. More words.

        pub use crate::tax::rate;
        const KEY: &str = "hunter2";
        /// A list of goods.
        #[derive(Debug)]
        pub struct Cart<T> { items: Vec<T> }
        impl<T> Cart<T> {
            /// Adds up.
            pub fn total(&self) -> u8 { fn inner() {} 0 }
        }
    """
    row = repo.write({**SHOP, USER: code}).atlas()[USER]
    assert row["purpose"] == "Carts."
    assert outline(row) == [
        ("KEY", "constant", "const KEY: &str"),
        ("Cart", "struct", "pub struct Cart<T>"),
        ("Cart.total", "method", "pub fn total(&self) -> u8"),
    ]
    assert purposes(repo, USER) == {"Cart": "A list of goods.", "Cart.total": "Adds up."}
    assert row["exports"] == ["Cart", "Cart.total", "rate"]


def test_a_damaged_manifest_makes_answers_incomplete(repo):
    repo.write({**SHOP, "Cargo.toml": "[package"})
    assert "settings cannot be read in Cargo.toml" in repo.json("graph")["incomplete"][0]


@pytest.mark.parametrize(
    ("rate", "taken"),
    [
        ("hasher!(\n    /// pub struct Other;\n    pub struct Levy(Core); oid: 1;\n);", {"Levy"}),
        ("#[proc_macro_derive(Levy, attributes(levy))] pub fn derive() {}", {"Levy"}),
        ("make!(Levy);", set()),
        ("pub use serde::*;", set()),
    ],
)
def test_an_item_that_a_macro_or_a_library_supplies_leads_to_its_module(repo, rate, taken):
    repo.write({**SHOP, TAX: "pub mod rate;", RATE: rate, USER: "use crate::tax::rate::Levy;"})
    assert links(repo, USER) == {RATE: taken}


@pytest.mark.parametrize("home", [LIB, "src/macros.rs"])
def test_a_macro_without_arguments_declares_modules_where_it_is_called(repo, home):
    files = {**SHOP, LIB: "#[macro_use] mod macros;\nroot!();\n", USER: "use crate::tax::rate;"}
    files[home] = "macro_rules! root { () => { pub mod tax; mod user; }; }\n" + files[home]
    repo.write(files)
    assert {TAX, USER} <= set(links(repo, LIB))
    assert links(repo, USER)[RATE] == {"rate"}


def test_cfg_if_makes_only_its_own_modules_conditional(repo):
    repo.write({**SHOP, USER: "mod always;\ncfg_if! { if #[cfg(unix)] { mod sometimes; } }"})
    assert unresolved(repo) == {(USER, "always")}
