"""What breaks Go code, and what only looks as if it did."""

import pytest

from tests.support.symbols import Case

CART = """package shop

import "sync"

type Item struct {
	Name  string
	Price int
}

type Base struct{ ID int }

type Cart struct {
	Base
	sync.Mutex
	Items  []*Item
	ByName map[string]Item
	OnAdd  func(*Item)
}

type Items []Item

type Box[T any] struct{ Held T }

type Totaller interface {
	Total() int
}

func New() *Cart { return nil }

func Load(id int) (*Cart, error) { return nil, nil }

func Show(t Totaller) {}
"""
METHODS = """package shop

func (c *Cart) Total() int { return 0 }

func (c *Cart) Add(first Item, more ...Item) {}
"""
PRICE = {"shop/cart.go": ("Price int", "Cost int")}
TOTAL = {"shop/methods.go": ("Total()", "Sum()")}
COUNT = {"shop/cart.go": ("\tTotal() int", "\tTotal() int\n\tCount() int")}


def files(body, **more):
    """The body stands on line 4 of main.go."""
    main = f'package main\nimport "x.io/m/shop"\nfunc run(c *shop.Cart) {{\n{body}\n}}\n'
    shop = {
        f"shop/{name}.go": text for name, text in {"cart": CART, "methods": METHODS, **more}.items()
    }
    return {"go.mod": "module x.io/m\n", "main.go": main, **shop}


@pytest.mark.parametrize(
    "body",
    [
        "_ = c.Items[0].Price",
        "for _, it := range c.Items { it.Price++ }",
        'if it, ok := c.ByName["a"]; ok { _ = it.Price }',
        "d, _ := shop.Load(1); d.Items[1:][0].Price = 1",
        "_ = shop.Item{Price: 1}",
        "_ = shop.Items{{Price: 1}}",
        '_ = map[string]*shop.Item{"a": {Price: 1}}',
        "var x any; switch v := x.(type) { case *shop.Item: _ = v.Price }",
        "var x any; _ = x.(shop.Item).Price",
        "var b shop.Box[shop.Item]; _ = b.Held.Price",
        "for _, t := range []struct{ in shop.Item }{} { _ = t.in.Price }",
        "ch := make(chan shop.Item); _ = (<-ch).Price",
        "f := func() *shop.Item { return nil }; _ = f().Price",
        "_ = new(shop.Item).Price",
    ],
)
def test_a_lost_field_is_found_through_the_type_of_its_receiver(bench, body):
    bench.check(Case(files(body), PRICE, ["main.go:4 missing-member Price"]))


@pytest.mark.parametrize(
    ("body", "change", "expected"),
    [
        ("shop.New().Total()", TOTAL, "missing-member Total"),
        ("_ = c.ID", {"shop/cart.go": ("\tBase\n", "")}, "missing-member ID"),
        ("shop.Load(1)", {"shop/cart.go": ("id int", "id, age int")}, "wrong-arguments Load"),
        (
            "_ = shop.New()",
            {"shop/cart.go": ("() *Cart", "() (*Cart, error)")},
            "wrong-arguments New",
        ),
        (
            "c.Add(shop.Item{}, nil...)",
            {"shop/methods.go": ("...Item", "Item")},
            "wrong-arguments Add",
        ),
        ("c.OnAdd(nil)", {"shop/cart.go": ("func(*Item)", "func()")}, "wrong-arguments OnAdd"),
        (
            '_ = shop.Item{"a", 1}',
            {"shop/cart.go": ("Price int", "Price, Tax int")},
            "wrong-arguments Item",
        ),
        ("shop.Show(c)", TOTAL, "not-implemented Cart"),
        ("shop.Show(shop.New())", COUNT, "not-implemented New"),
        ("var _ shop.Totaller = (*shop.Cart)(nil)", COUNT, "not-implemented Cart"),
        (
            "_ = []shop.Totaller{c}",
            {"shop/methods.go": ("Total()", "Total(n int)")},
            "not-implemented Cart",
        ),
    ],
)
def test_a_use_that_no_longer_fits_is_blocked(bench, body, change, expected):
    bench.check(Case(files(body), change, [f"main.go:4 {expected}"]))


@pytest.mark.parametrize(
    ("body", "change"),
    [
        ("c.Total()", {"shop/methods.go": ("(c *Cart) Total", "(b Base) Total")}),
        ("c.Total()", {**TOTAL, "shop/moved.go": METHODS.partition("\nfunc (c *Cart) Add")[0]}),
        (
            "c.Total()",
            {**TOTAL, "shop/alias.go": "package shop\ntype A = Cart\nfunc (A) Total() {}\n"},
        ),
        ("c.Total()", {**TOTAL, "shop/cart.go": ("sync.Mutex", "sync.Map")}),
        ("shop.Load(1)", {"shop/cart.go": ("id int", "id int, more ...int")}),
        ("{ c := struct{ Total func() }{}; c.Total() }", TOTAL),
        (
            "_ = c",
            {"main.go": ("_ = c", "c.Lock(); c.Add(pair())\n}\nfunc pair() (a, b shop.Item) {")},
        ),
        (
            "_ = c",
            {"main.go": ("_ = c", "const n = 1; _ = map[int]int{n: 1}; (*shop.Cart).Total(c)")},
        ),
        ("var t shop.Totaller; t, n := c, 1; _, _ = t.Total(), n", {"shop/cart.go": ("ID", "Key")}),
    ],
)
def test_a_compatible_change_is_silent(bench, body, change):
    bench.check(Case(files(body), change))


@pytest.mark.parametrize(("version", "is_missing"), [("1.26.3", True), ("1.27.0", False)])
def test_a_key_may_come_from_an_embedded_struct_of_a_library_from_go_1_27(
    bench, version, is_missing
):
    page = 'package shop\nimport "y.io/html"\ntype Page struct { html.Config }\n'
    before = files("_ = shop.Page{}", page=page) | {"go.mod": f"module x.io/m\ngo {version}\n"}
    change = {"main.go": ("Page{}", "Page{Writer: nil}")}
    bench.check(Case(before, change, ["main.go:4 missing-member Writer"] * is_missing))


def test_a_name_is_defined_twice_only_in_files_that_are_built_together(bench):
    helper = "package shop\nfunc init() {}\nfunc help() {}\n"
    twice = ["shop/a.go:3 duplicate help", "shop/b.go:3 duplicate help"]
    bench.check(Case(files(""), {"shop/a.go": helper, "shop/b.go": helper}, twice))
    bench.check(Case(files(""), {"shop/a_linux.go": helper, "shop/a_windows.go": helper}))
    tagged = {f"shop/{n}.go": f"//go:build {tag}\n\n{helper}" for n, tag in enumerate(("a", "!a"))}
    bench.check(Case(files(""), tagged))


def test_a_file_with_a_build_tag_needs_its_imports_too(bench):
    tagged = '//go:build unix\n\npackage shop\nimport "fmt"\nvar a = fmt.Sprint()\n'
    change = {"shop/tagged.go": ('import "fmt"', "")}
    bench.check(Case(files("", tagged=tagged), change, ["shop/tagged.go:5 undefined-name fmt"]))


def test_a_merge_of_a_rename_and_a_new_call_is_blocked(bench):
    theirs = {"main.go": ("_ = c", "c.Total()")}
    bench.check(Case(files("_ = c"), TOTAL, ["main.go:4 missing-member Total"], theirs))


def test_users_of_a_method_leave_out_its_namesakes(bench):
    sources = files("c.Total()\nvar t shop.Totaller; t.Total()")
    assert bench.users(sources, "shop/methods.go", "Cart.Total")["certain"] == ["main.go:4"]
