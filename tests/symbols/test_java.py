"""What Java changes break, and what they leave alone."""

import pytest

from tests.support.symbols import Case

ROOT = "src/main/java/shop/"
CART, PAY, BASE = (f"{ROOT}{name}.java" for name in ("Cart", "Pay", "Base"))
MEMBERS = "int size; int total() { return 1; } static Cart empty() { return null; }"
NO_TOTAL = ("int total() { return 1; }", "")


def file(text, imports=""):
    return f"package shop; {imports}\n{text}\n"


def shop(code, members=MEMBERS, header="class Cart", imports="", base="class Base {}"):
    """A cart, its base, and a method on line 2 of Pay.java that holds the code."""
    pay = file(f"class Pay {{ void pay(Cart cart) {{ {code} }} }}", imports)
    return {CART: file(f"{header} {{ {members} }}"), PAY: pay, BASE: file(base)}


@pytest.mark.parametrize(
    "code",
    [
        "cart.total();",
        "new Cart().total();",
        "var other = Cart.empty(); other.total();",
        "shop.Cart.empty().total();",
        "empty().total();",
        "Object o = null; ((Cart) o).total();",
        "Object o = null; if (o instanceof Cart c) c.total();",
        "Cart[] all = null; all[0].total();",
        "List<Cart> all = null; all.get(0).total();",
        "List<Cart> all = null; for (var each : all) each.total();",
        "List<Cart> all = null; all.stream().filter(each -> each.total() > 0);",
        "Map<String, Cart> all = null; all.get(null).total();",
        "Base<Cart> box = null; box.get().total();",
        "Object sum = Cart::total;",
        "new Runnable() { public void run() { cart.total(); } };",
        "new Cart() { int twice() { return super.total(); } };",
        "verify(cart, times(1)).total();",
        "doReturn(1).when(cart).total();",
        "try (Cart open = null) { open.total(); }",
    ],
)
def test_a_method_that_is_gone_is_missed_through_every_kind_of_receiver(bench, code):
    imports = "import java.util.*; import static shop.Cart.empty; import static org.mockito.M.*;"
    before = shop(code, imports=imports, base="class Base<T> { T get() { return null; } }")
    bench.check(Case(before, {CART: NO_TOTAL}, [f"{PAY}:2 missing-member total"]))


def case(code, change, *expected, **parts):
    return Case(shop(code, **parts), change, expected)


WRONG_TOTAL, WRONG_CART = (f"{PAY}:2 wrong-arguments {name}" for name in ("total", "Cart"))
EXTENDS = "class Cart extends Base"
ABSTRACT = {"header": "class Cart implements Base", "base": "interface Base { }"}
LOMBOK = "@lombok.Data class Cart"
MARKED = "@Override public int total() { return 1; }"
BREAKING = {
    "a field becomes a method": case(
        "int n = cart.size;",
        {CART: ("int size;", "int size() { return 0; }")},
        f"{PAY}:2 missing-member size",
    ),
    "a field becomes private": case(
        "cart.size = 1;", {CART: ("int size", "private int size")}, f"{PAY}:2 missing-member size"
    ),
    "an enum constant in a case": case(
        "switch (cart) { case FULL: break; }",
        {CART: (", FULL", "")},
        f"{PAY}:2 missing-member FULL",
        header="enum Cart",
        members="EMPTY, FULL",
    ),
    "a nested class": case(
        "Cart.Line line;",
        {CART: ("class Line {}", "")},
        f"{PAY}:2 missing-name Cart.Line",
        header=EXTENDS,
        members="class Line {}",
    ),
    "a static method, reported once": case(
        "Cart.empty();", {CART: ("empty", "blank")}, f"{PAY}:2 missing-name Cart.empty"
    ),
    "a constant that a subclass never had": case(
        "",
        {PAY: ("{  }", "{ int n = Cart.MOST; }")},
        f"{PAY}:2 missing-member MOST",
        header=EXTENDS,
    ),
    "a new parameter": case("cart.total();", {CART: ("total()", "total(int tax)")}, WRONG_TOTAL),
    "the only overload of that type": case(
        'cart.total("net");',
        {CART: ("void total(String kind) {}", "")},
        WRONG_TOTAL,
        members="void total(String kind) {} void total(Base base) {}",
    ),
    "no longer static": case(
        "Cart.empty();", {CART: ("static ", "")}, f"{PAY}:2 wrong-arguments empty"
    ),
    "a first constructor": case(
        "new Cart();", {CART: ("int size;", "Cart(int size) {}")}, WRONG_CART
    ),
    "made abstract": case("new Cart();", {CART: ("class", "abstract class")}, WRONG_CART),
    "a record's component": case(
        "new Cart(1);",
        {CART: ("int size", "int size, int tax")},
        WRONG_CART,
        header="record Cart(int size)",
        members="",
    ),
    "a call of super": case(
        "",
        {BASE: ("int n", "int n, int m")},
        f"{CART}:2 wrong-arguments Base",
        header=EXTENDS,
        members="Cart() { super(1); }",
        base="class Base { Base(int n) {} }",
    ),
    "an implied call of super": case(
        "", {BASE: ("{}", "{ Base(int n) {} }")}, f"{CART}:2 wrong-arguments Base", header=EXTENDS
    ),
    "an interface grows": case(
        "new Base() { };",
        {BASE: ("{ }", "{ void clear(); }")},
        f"{CART}:2 not-implemented Cart",
        f"{PAY}:2 not-implemented Base$1",
        **ABSTRACT,
    ),
    "an override of nothing": case(
        "",
        {BASE: ("int total();", "")},
        f"{CART}:2 missing-member total",
        header="class Cart implements Base",
        members=MARKED,
        base="interface Base { int total(); }",
    ),
    "an import": case(
        "List<Cart> all;",
        {PAY: ("import java.util.List;", "")},
        f"{PAY}:2 undefined-name List",
        imports="import java.util.List; import java.io.*;",
    ),
    "a static import": case(
        "max(1, 2);",
        {PAY: ("import static java.lang.Math.max;", "")},
        f"{PAY}:2 undefined-name max",
        imports="import static java.lang.Math.max;",
    ),
    "a local variable": case(
        "int n = 1; n++;", {PAY: ("int n = 1;", "")}, f"{PAY}:2 undefined-name n"
    ),
    "a private method beside a library's base": case(
        "",
        {CART: ("private void tidy() {}", "")},
        f"{CART}:2 undefined-name tidy",
        header="class Cart extends org.lib.Model",
        members="private void tidy() {} void save() { tidy(); }",
    ),
    "a method twice": case(
        "", {CART: ("int size;", "int total() { return 2; }")}, f"{CART}:2 duplicate total"
    ),
    "an annotation's unnamed element": case(
        "@Base(1) int n;",
        {BASE: ("value", "size")},
        f"{PAY}:2 missing-member value",
        base="@interface Base { int value(); }",
    ),
    "an enum outgrows a switch that gives a value": case(
        "int n = switch (cart) { case EMPTY -> 0; };",
        {CART: ("EMPTY", "EMPTY, FULL")},
        f"{PAY}:2 not-implemented EMPTY",
        header="enum Cart",
        members="EMPTY",
    ),
    "a query of a Spring repository": case(
        "cart.findByName(); cart.findAll();",
        {CART: ("void findByName(); void findAll();", "")},
        f"{PAY}:2 missing-member findByName",
        header="interface Cart extends org.springframework.data.repository.CrudRepository",
        members="void findByName(); void findAll();",
    ),
    "a library's base is dropped": case(
        "cart.save();",
        {CART: (" extends org.lib.Model", "")},
        f"{PAY}:2 missing-member save",
        header="class Cart extends org.lib.Model",
    ),
    "a case twice": case(
        "switch (1) { case 1: }", {PAY: ("case 1:", "case 1: case 1:")}, f"{PAY}:2 duplicate 1"
    ),
    "an override of what became static": case(
        "",
        {BASE: ("int total", "static int total")},
        f"{CART}:2 missing-member total",
        header=EXTENDS,
        members=MARKED,
        base="class Base { int total() { return 0; } }",
    ),
    "the field behind Lombok's getter": case(
        "cart.getSize();",
        {CART: ("size", "count")},
        f"{PAY}:2 missing-member getSize",
        header=LOMBOK,
    ),
    "a local twice": case("int n;", {PAY: ("int n;", "int n; int n;")}, f"{PAY}:2 duplicate n"),
}
SOUND = {
    "moved to the base": case(
        "cart.total();", {CART: NO_TOTAL, BASE: ("{}", f"{{ {NO_TOTAL[0]} }}")}, header=EXTENDS
    ),
    "varargs": case("cart.total();", {CART: ("total()", "total(int... taxes)")}),
    "an overload in the base": case(
        "cart.total();",
        {CART: ("total()", "total(int tax)")},
        header=EXTENDS,
        base=f"class Base {{ {NO_TOTAL[0]} }}",
    ),
    "a default method": case("", {BASE: ("{ }", "{ default void clear() {} }")}, **ABSTRACT),
    "what every annotation has": case(
        "",
        {CART: ("int size;", "@Override public Class annotationType() { return null; }")},
        header="class Cart implements Base",
        base="@interface Base {}",
    ),
    "Lombok takes over": case(
        "cart.total(); new Cart(1);",
        {CART: file("@Data class Cart { int total; }", "import lombok.Data;")},
        members=f"{MEMBERS} Cart(int total) {{}}",
    ),
    "what Lombok adds": case(
        "",
        {PAY: ("{  }", "{ cart.setOpen(1); cart.x(); cart.withX(1); Cart.builder().size(1); }")},
        header=LOMBOK,
        members="boolean isOpen; int mX;",
    ),
    "Lombok's getter narrows the base's": case(
        "",
        {PAY: ("{  }", "{ cart.getNext().pay(); }")},
        header=f"{LOMBOK} implements Base",
        members="Cart next; void pay() {}",
        base="interface Base { Base getNext(); }",
    ),
    "an enum outgrows switches that need not list all": case(
        "switch (cart) { case A -> {} } int n = switch (cart) { case A -> 0; default -> 1; };"
        "n = switch (cart) { case A -> 0; case null, default -> 1; };",
        {CART: ("A", "A, B")},
        header="enum Cart",
        members="A",
    ),
    "a nested class named as the annotation": case(
        "",
        {CART: file("@Base(1) class Cart { class Base {} }")},
        base="@interface Base { int value(); }",
    ),
    "Lombok makes it static": case(
        "Cart.empty();",
        {
            CART: file(
                "@UtilityClass class Cart { void empty() {} }", "import lombok.experimental.*;"
            )
        },
    ),
    "an override of a library's method": case(
        "cart.total();",
        {CART: (MARKED, "")},
        header="class Cart extends org.lib.Model",
        members=MARKED,
    ),
    "a new base from a library": case(
        "Cart.empty();", {CART: file("class Cart extends org.lib.Model {}")}
    ),
    "a method of Object": case(
        "cart.toString();",
        {CART: ("toString()", "toString(int width)")},
        members="public String toString() { return null; }",
    ),
    "a wildcard takes over": case(
        "Path path;",
        {PAY: ("file.Path", "file.*")},
        imports="import java.nio.file.Path;",
    ),
    "a generated class joins the package": case(
        "int id = R.id.pay;", {PAY: ("import shop.old.R;", "")}, imports="import shop.old.R;"
    ),
    "locals in separate blocks": case("", {PAY: ("{  }", "{ { int n; } for (int n;;) {} }")}),
    "a pattern's variable ends with its branch": case(
        "",
        {
            CART: (
                "int size;",
                "Cart c; void f(Object o) { if (o instanceof Base c) {} c.total(); }",
            )
        },
    ),
    "a subclass is passed": case(
        "cart.add(cart);",
        {CART: ("add(Cart", "add(Base")},
        header=EXTENDS,
        members="void add(Cart other) {}",
    ),
}


@pytest.mark.parametrize("name", BREAKING)
def test_a_change_that_javac_would_refuse_is_blocked(bench, name):
    bench.check(BREAKING[name])


@pytest.mark.parametrize("name", SOUND)
def test_a_compatible_or_unsure_change_is_silent(bench, name):
    bench.check(SOUND[name])


def test_one_side_drops_an_unused_import_that_the_other_starts_to_use(bench):
    before = shop("", imports="import java.time.Clock; import org.lib.*;")
    change, theirs = {PAY: ("import java.time.Clock;", "")}, {PAY: ("{  }", "{ Clock clock; }")}
    bench.check(Case(before, change, [f"{PAY}:2 undefined-name Clock"], theirs))


@pytest.mark.parametrize(("root", "is_built"), [("src/main/java", True), ("src/test", False)])
def test_a_folder_named_resources_holds_samples_unless_it_is_a_package(bench, root, is_built):
    path = f"{root}/resources/Cart.java"
    before = {path: "package resources; class Cart { int a; int b = a; }"}
    bench.check(Case(before, {path: ("int a;", "")}, [f"{path}:1 undefined-name a"] * is_built))


def test_users_follow_the_overload_and_keep_guesses_apart(bench):
    code = "cart.total();\ncart.total(1);\norg.lib.Shop.find().total();"
    files = shop(code, header=EXTENDS, base="class Base { void total(int tax) {} }")
    found = bench.users(files, CART, "Cart.total")
    assert (found["certain"], found["guessed"]) == ([f"{PAY}:2"], [f"{PAY}:4"])
