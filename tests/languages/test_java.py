import pytest

from tests.support.resolving import links, outline, purposes, unresolved

SRC = "src/main/java/com/acme"
APP, TAX, CART = f"{SRC}/app/App.java", f"{SRC}/tax/Tax.java", f"{SRC}/app/Cart.java"
SHOP = {
    "pom.xml": "<project><groupId>com.acme</groupId></project>",
    TAX: "package com.acme.tax; public class Tax { public static int rate() { return 7; } }",
    CART: "package com.acme.app; class Cart { static class Line {} }",
    APP: """
        package com.acme.app;
        import com.acme.tax.Tax;
        import java.util.List;
        class App { Cart.Line line; int rate = Tax.rate(); String name; }
    """,
}


def test_imports_and_classes_of_the_same_package(repo):
    repo.write(SHOP)
    assert links(repo, APP) == {TAX: {"Tax", "Tax.rate"}, CART: {"Cart", "Cart.Line"}}
    flags = {edge["to"]: edge["flags"] for edge in repo.json("graph")["edges"]}
    assert flags == {TAX: [], CART: ["implicit"]}


@pytest.mark.parametrize(
    ("code", "targets"),
    [
        ("import com.acme.tax.*; class App { Tax tax; }", {TAX}),
        ("import com.acme.tax.*; class App {}", set()),
        ("import static com.acme.tax.Tax.rate; class App {}", {TAX}),
        ("class App { int rate = com.acme.tax.Tax.rate(); }", {TAX}),
        ('/** {@link Cart} */ class App<Cart> { Cart a; String b = "Cart"; }', set()),
        ("import org.other.Cart; class App { Cart cart; }", set()),
        ("class App { class Cart {} Cart cart; }", set()),
    ],
)
def test_what_a_name_means(repo, code, targets):
    repo.write({**SHOP, APP: f"package com.acme.app; {code}"})
    assert set(links(repo, APP)) == targets
    assert unresolved(repo) == set()


def test_of_two_copies_of_a_class_the_nearer_is_meant(repo):
    repo.write({f"{module}/{path}": SHOP[path] for module in "ab" for path in (APP, TAX, CART)})
    assert set(links(repo, f"b/{APP}")) == {f"b/{TAX}", f"b/{CART}"}


def _pom(inside):
    return {"pom.xml": f"<project><groupId>com.acme</groupId>{inside}</project>"}


SIBLING = "<dependencies><dependency><groupId>com.acme.tax</groupId></dependency></dependencies>"


@pytest.mark.parametrize(
    ("change", "broken"),
    [
        ({CART: None}, {"com.acme.app.Cart"}),
        ({TAX: None}, {"com.acme.tax.Tax"}),
        ({TAX: "package com.acme.tax; class Other {}"}, {"com.acme.tax.Tax"}),
        ({TAX: None, **_pom(SIBLING)}, set()),
        ({CART: None, **_pom("<build>protobuf-maven-plugin</build>")}, set()),
        ({CART: None, f"{SRC}/app/Cart.groovy": ""}, set()),
        ({CART: None, APP: "package com.acme.app; class App extends Thread { Cart c; }"}, set()),
        ({APP: "package com.acme.app; class App { QCart a; Cart_ b; CartBuilder c; }"}, set()),
    ],
)
def test_only_a_class_that_is_surely_gone_is_unresolved(repo, change, broken):
    assert unresolved(repo.write(SHOP)) == set()
    assert {name for _, name in unresolved(repo.write(change))} == broken


def test_facts_of_a_file(repo):
    code = """
        /* Copyright 2020 Someone */
        package com.acme.app;
        import com.google.common.collect.ImmutableList;
        /**
         * A list of {@link Goods}. More words.
         * @since 2
         */
        @Entity(name = "cart")
        public class Cart extends Base {
            private static final String KEY = "hunter2", OTHER = "x";
            Cart() {}
            /** Adds up. */
            @Override
            public <T> int total(boolean net) throws Oops {
                class Local {}
                return 0;
            }
            public enum Size { SMALL(1) }
        }
    """
    row = repo.write({CART: code}).atlas()[CART]
    assert row["purpose"] == "A list of Goods."
    assert outline(row) == [
        ("Cart", "class", "public class Cart extends Base"),
        ("Cart.KEY", "field", "private static final String KEY"),
        ("Cart.OTHER", "field", "private static final String KEY … OTHER"),
        ("Cart.Cart", "constructor", "Cart()"),
        ("Cart.total", "method", "public <T> int total(boolean net) throws Oops"),
        ("Cart.Size", "enum", "public enum Size"),
        ("Cart.Size.SMALL", "constant", "SMALL"),
    ]
    assert purposes(repo, CART) == {"Cart": "A list of Goods.", "Cart.total": "Adds up."}
    assert row["exports"] == ["Cart", "Cart.total", "Cart.Size", "Cart.Size.SMALL"]
    assert row["external"] == ["com.google.common.collect"]


def test_a_subpackage_does_not_hide_the_first_word_of_a_full_name(repo):
    user, header = "io/shop/impl/User.java", "io/shop/Header.java"
    repo.write(
        {
            header: "package io.shop; public class Header {}",
            "io/shop/impl/io/Pipe.java": "package io.shop.impl.io; class Pipe {}",
            user: "package io.shop.impl; class User { io.shop.Header header; }",
        }
    )
    assert links(repo, user) == {header: {"Header"}}
