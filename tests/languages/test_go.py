import pytest

from tests.support.resolving import links, outline, purposes, unresolved

SHOP = {
    "go.mod": "module example.com/shop\n\nrequire (\n\tgopkg.in/yaml.v3 v3.0.1 // indirect\n)\n",
    "tax/rate.go": "package tax\nfunc Rate() int { return base }\n",
    "tax/base.go": "package tax\nconst base = 7\nfunc Unused() {}\n",
    "tax/rate_test.go": "package tax\nvar Base = base\n",
    "main.go": 'package main\nimport "example.com/shop/tax"\nfunc main() { tax.Rate() }\n',
}


def test_an_import_reaches_the_package_and_names_only_what_it_uses(repo):
    repo.write(SHOP)
    repo.write({"tax/gen.go": "//go:build ignore\n\npackage main\n"})
    assert links(repo, "main.go") == {"tax/rate.go": {"Rate"}, "tax/base.go": set()}
    flags = {(e["from"], e["to"]): e["flags"] for e in repo.json("graph")["edges"]}
    assert flags["tax/rate.go", "tax/base.go"] == ["implicit"]


def test_a_comment_after_a_dot_does_not_make_a_method_a_bare_name(repo):
    code = "package tax\nfunc f(c T) { c.Query(). // why\n// not\nRate() }\n"
    assert links(repo.write({**SHOP, "tax/t.go": code}), "tax/t.go") == {}


def test_locals_fields_and_strings_are_no_uses(repo):
    code = """
        package tax
        type T struct{ Unused int }
        func f(base int) T { Rate := "Rate()"; _ = Rate; return T{Unused: base} } // Rate()
    """
    assert links(repo.write({**SHOP, "tax/t.go": code}), "tax/t.go") == {}


def test_a_local_hides_a_package_only_after_its_declaration(repo):
    code = 'package main\nimport "example.com/shop/tax"\nfunc f() { tax := tax.Rate(); tax.Gone() }'
    repo.write({**SHOP, "main.go": code})
    assert links(repo, "main.go")["tax/rate.go"] == {"Rate"}
    assert unresolved(repo) == set()


def test_methods_lead_to_the_file_that_defines_them(repo):
    repo.write(
        {
            "go.mod": "module m",
            "cart.go": "package m\ntype Cart[T any] struct{}\n",
            "total.go": "package m\nfunc (c *Cart[T]) Total() (t T) { return }\n",
            "pay.go": "package m\nfunc pay(c Cart[int]) { c.Total() }\n",
        }
    )
    assert links(repo, "pay.go") == {"cart.go": {"Cart"}, "total.go": {"Cart.Total"}}
    assert unresolved(repo) == set()


@pytest.mark.parametrize(
    "wiring",
    [
        {"go.work": "go 1.22\nuse (\n\t./app\n\t./lib\n)\n", "app/go.mod": "module app"},
        {"app/go.mod": "module app\nrequire x.io/lib v0.0.0\nreplace x.io/lib => ../lib\n"},
    ],
)
def test_workspaces_and_replacements(repo, wiring):
    repo.write({"lib/go.mod": "module x.io/lib", "lib/a.go": "package other\nvar A int\n"})
    repo.write({**wiring, "app/a.go": 'package a\nimport "x.io/lib"\nvar _ = other.A + other.B\n'})
    assert links(repo, "app/a.go") == {"lib/a.go": {"A"}}
    assert unresolved(repo) == {("app/a.go", "x.io/lib.B")}


@pytest.mark.parametrize(
    ("change", "broken"),
    [
        ({"tax/rate.go": "package tax\n"}, {("main.go", "example.com/shop/tax.Rate")}),
        ({"tax/base.go": None}, {("tax/rate.go", "tax.base"), ("tax/rate_test.go", "tax.base")}),
        (
            dict.fromkeys(["tax/rate.go", "tax/base.go", "tax/rate_test.go"]),
            {("main.go", "example.com/shop/tax")},
        ),
        ({"tax/rate.go": "package tax\n//go:generate stringer\n"}, set()),
        ({"tax/rate.go": None, "tax/rate.proto": ""}, set()),
        ({"tax/rate.go": None, ".gitignore": "/tax/made.go"}, set()),
        (
            {"tax/rate.go": None, ".gitignore": "/made.go"},
            {("main.go", "example.com/shop/tax.Rate")},
        ),
        ({"tax/b.go": "//go:build assets\n\npackage tax\nvar _ = embedded\n"}, set()),
        ({"tax/rate.go": None, "tax/r_windows.go": SHOP["tax/rate.go"]}, set()),
        ({"a.go": 'package main\nimport "gopkg.in/yaml.v3"\nvar _ = yaml.N{yaml: 1}\n'}, set()),
        (
            {"tax/x_test.go": 'package tax_test\nimport "example.com/shop/tax"\nvar _ = tax.Base'},
            set(),
        ),
    ],
)
def test_only_what_is_surely_gone_is_unresolved(repo, change, broken):
    assert unresolved(repo.write(SHOP)) == set()
    assert unresolved(repo.write(change)) == broken


def test_facts_of_a_file(repo):
    code = """
        // Copyright 2020 Someone

        // Package cart holds goods. More words.
        package cart

        import ("fmt"; "gopkg.in/yaml.v3")

        const Token, other = "hunter2", 2

        // Cart is a list of goods.
        type Cart struct { items []int }

        // Total adds up.
        func (c *Cart) Total(net bool) (int, error) {
            var inner = 1
        }
    """
    row = repo.write({**SHOP, "cart/cart.go": code}).atlas()["cart/cart.go"]
    assert row["purpose"] == "Package cart holds goods."
    assert outline(row) == [
        ("Token", "constant", "const Token, other"),
        ("other", "constant", "const Token, other"),
        ("Cart", "struct", "type Cart struct"),
        ("Cart.Total", "method", "func (c *Cart) Total(net bool) (int, error)"),
    ]
    assert purposes(repo, "cart/cart.go") == {
        "Cart": "Cart is a list of goods.",
        "Cart.Total": "Total adds up.",
    }
    assert row["exports"] == ["Token", "Cart", "Cart.Total"]
    assert row["external"] == ["gopkg.in/yaml.v3"]


def test_a_repository_from_before_modules(repo):
    code = 'package main\nimport "github.com/acme/shop/tax"\nvar _ = tax.Rate\n'
    repo.write({"tax/rate.go": SHOP["tax/rate.go"], "main.go": code})
    assert links(repo, "main.go") == {"tax/rate.go": {"Rate"}}


def test_a_path_without_a_dot_is_not_always_the_standard_library(repo):
    main = 'package main\nimport ("net/http"; "shop/cart"; "C")\n'
    repo.write({"go.mod": "module store\n", "main.go": main})
    assert repo.atlas()["main.go"]["external"] == ["shop/cart"]
