"""A name that a change takes away is missed even where a macro or a build might supply names."""

import pytest

from tests.support.verdicts import verdict

TAX, CART = "src/shop/tax/Tax.java", "src/shop/cart/Cart.java"
JAVA_TAX = "package shop.tax; public class Tax extends Base { public static class Rate {} }"
BEFORE = {
    "build.gradle": "apply plugin: 'com.android.library'\nimplementation 'shop:plugin:1.0'\n",
    TAX: JAVA_TAX,
    "src/shop/tax/Base.java": "package shop.tax; public class Base {}",
    "src/shop/tax/Record.java": "package shop.tax; public class Record {}",
    "src/shop/tax/Book.java": "package shop.tax; class Book { Record last; }",
    CART: "package shop.cart;\nimport shop.tax.Tax.Rate;\nclass Cart { Rate rate; }",
    "go.mod": "module example.invalid/shop\n",
    "ui/ui.go": "package ui\n//go:generate stringer\nfunc Draw() int { return max(size(), 1) }\n",
    "ui/size.go": "package ui\nfunc size() int { return 1 }\n",
    "ui/max.go": "package ui\nfunc max(a, b int) int { return a }\n",
    "main.go": 'package main\nimport "example.invalid/shop/ui"\nfunc main() { ui.Draw() }\n',
    "Cargo.toml": '[package]\nname = "shop"\nedition = "2021"\n',
    "src/lib.rs": "mod rate;\nmod user;\n",
    "src/rate.rs": "tuples!(A);\npub struct Rate;\n",
    "src/user.rs": "use crate::rate::Rate;\n",
    "plugins.py": "globals().update(x=1)\ndef load(): ...\n",
    "app.py": "from plugins import load\n",
    ".gitattributes": "web/** linguist-vendored\n",
    "web/config.js": "export function load() {}\n",
    "web/main.js": "import { load } from './config';\n",
}
WITHOUT_RATE = JAVA_TAX.replace("public static class Rate {}", "")
BREAKS = [
    ({TAX: WITHOUT_RATE}, CART),
    ({TAX: JAVA_TAX.replace("class Tax", "class Levy")}, CART),
    ({"src/shop/tax/Base.java": None}, TAX),
    ({"ui/ui.go": BEFORE["ui/ui.go"].replace("Draw", "Paint")}, "main.go"),
    ({"ui/size.go": None}, "ui/ui.go"),
    ({"src/rate.rs": "tuples!(A);\n// Rate was here.\npub struct Levy;\n"}, "src/user.rs"),
    ({"src/rate.rs": "tuples!(A);\n#[cfg(unix)] #[derive(Debug)] struct Levy;\n"}, "src/user.rs"),
    ({"plugins.py": "globals().update(x=1)\n"}, "app.py"),
    ({"web/config.js": "export function read() {}\n"}, "web/main.js"),
    ({"web/config.js": None}, "web/main.js"),
    ({TAX: None}, CART),
]
SOUND = [
    {TAX: WITHOUT_RATE, CART: "package shop.cart; class Cart {}"},
    {TAX: WITHOUT_RATE, CART: BEFORE[CART].replace("shop.tax.Tax", "org.money")},
    {TAX: WITHOUT_RATE, "src/shop/tax/Base.java": "package shop.tax; class Base { class Rate {} }"},
    {"src/shop/tax/Base.java": None, "api/base.proto": "message Base {}\n"},
    {"src/shop/tax/Record.java": None},
    {"ui/max.go": None},
    {"ui/size.go": None, "ui/measure.go": BEFORE["ui/size.go"]},
    {"src/rate.rs": "tuples!(A, Rate);\n"},
    {"src/rate.rs": "tuples!(A);\npub use money::Rate;\n"},
    {"src/rate.rs": "tuples!(A);\npub use money::*;\n"},
    {"src/rate.rs": "tuples!(A);\n#[derive(Rated)]\npub struct Levy;\n"},
    {"src/rate.rs": None, "src/rate/mod.rs": "make!(\n    Rate,\n);\n"},
    {"plugins.py": "globals().update(load=print)\n"},
]


@pytest.mark.parametrize(("change", "user"), BREAKS)
def test_taking_away_a_name_that_is_still_used_blocks(repo, change, user):
    repo.commit(BEFORE).guard().write(change)
    blocks = verdict(repo)["regressions"]
    assert {(each["gate"], each["path"]) for each in blocks} == {("broken-imports", user)}


@pytest.mark.parametrize("change", SOUND)
def test_a_name_that_is_unused_or_comes_from_elsewhere_does_not_block(repo, change):
    assert verdict(repo.commit(BEFORE).guard().write(change))["regressions"] == []
