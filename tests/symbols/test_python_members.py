import pytest

from tests.support.symbols import Case

CART = """
class Cart:
    rate = 2

    def __init__(self):
        self.items = []

    def total(self):
        return 1
"""
RENAMED = {"cart.py": ("def total", "def amount")}

RECEIVERS = {
    "a constructor": "Cart().total()",
    "a local variable": "def f():\n    cart = Cart()\n    return cart.total()",
    "a closure": "def f(cart: Cart):\n    return lambda: cart.total()",
    "a quoted optional": "def f(cart: 'Cart | None'):\n    cart.total()",
    "a return type": "def make() -> Cart | None: ...\nmake().total()",
    "an awaited result": "async def make() -> Cart: ...\nasync def f(): (await make()).total()",
    "a list": "def f(carts: list[Cart]):\n    return [each.total() for each in carts]",
    "a dict": "def f(carts: dict[str, Cart]):\n    for c in carts.values(): c.total()",
    "self in a subclass": "class Big(Cart):\n    def f(self): self.total()",
    "super": "class Big(Cart):\n    def total(self): super().total()",
    "a field": "class A:\n    def __init__(self, c: Cart): self.c = c\nA(1).c.total()",
    "a property": "class A:\n    @property\n    def c(self) -> Cart: ...\nA().c.total()",
    "a generic": "class Box[T]:\n    def get(self) -> T: ...\ndef f(b: Box[Cart]): b.get().total()",
    "a generic base": "class Box[T]:\n    it: T\nclass B(Box[Cart]): ...\nB().it.total()",
    "a factory": "def make[T](kind: type[T]) -> T: ...\nmake(Cart).total()",
    "a call that takes a class": "def make(kind) -> Cart: ...\nmake(Exception).total()",
    "a descriptor": "from typing import overload\nclass Late[T]:\n    @overload\n"
    "    def __get__(self, it: None, of) -> Late[T]: ...\n    def __get__(self, it, of) -> T: ...\n"
    "class A:\n    c: Late[Cart] = Late()\nA().c.total()",
    "a context manager": "class A:\n    def __enter__(self) -> Cart: ...\nwith A() as c: c.total()",
    "a module variable": "CART = Cart()\ndef f(): CART.total()",
    "the class": "Cart.total",
    "patch": "from unittest import mock\nmock.patch('cart.Cart.total')",
    "patch.object": "from unittest.mock import patch\npatch.object(Cart, 'total')",
    "monkeypatch": "def test(monkeypatch): monkeypatch.setattr(Cart, 'total', None)",
}


@pytest.mark.parametrize("use", RECEIVERS.values(), ids=RECEIVERS)
def test_a_renamed_method_breaks_its_use_at_a_commit_and_in_a_merge(bench, use):
    user = {"pay.py": f"from cart import Cart\n{use}\n"}
    expected = [f"pay.py:{use.count(chr(10)) + 2} missing-member total"]
    bench.check(Case({"cart.py": CART, **user}, RENAMED, expected))
    bench.check(Case({"cart.py": CART}, RENAMED, expected, theirs=user))
    bench.check(
        Case(
            {"cart.py": CART, **user},
            {"cart.py": ("(self):\n        r", "(self, a=1):\n        r")},
        )
    )


def shop(use, cart=CART):
    return {"cart.py": cart, "pay.py": f"from cart import Cart\n{use}\n"}


USE = "def f(cart: Cart): cart.total()"
PACKAGE = {"p/__init__.py": "", "p/core.py": "def run(): ...\ndef late(): ...\n"}
NO_LATE = {"p/core.py": ("def late(): ...\n", "")}
MIDDLE = "def one(): ...\n"

CASES = {
    "a field that is gone": Case(
        shop("Cart().items"), {"cart.py": (".items", ".rows")}, ["pay.py:2 missing-member items"]
    ),
    "an enum member that is gone": Case(
        shop("Cart.RED", "import enum\nclass Cart(enum.Enum):\n    RED = 1\n"),
        {"cart.py": ("RED", "ROSE")},
        ["pay.py:2 missing-member RED"],
    ),
    "a module attribute that is gone, however it is reached": Case(
        {
            **PACKAGE,
            "a.py": "import p.core\np.core.late()\n",
            "b.py": "from p import core as c\nc.late()\n",
            "c.py": "from unittest import mock\nmock.patch('p.core.late')\n",
            "d.py": "from p.core import *\nlate()\n",
        },
        NO_LATE,
        [*(f"{it}.py:2 missing-member late" for it in "abc"), "d.py:2 undefined-name late"],
    ),
    "a patched import that is gone": Case(
        {"a.py": "import os\n", "t.py": "def test(mocker): mocker.patch('a.os.getcwd')\n"},
        {"a.py": "x = 1\n"},
        ["t.py:1 missing-member os"],
    ),
    "a patch that creates its target": Case(
        {**PACKAGE, "t.py": "from mock import patch\npatch('p.core.late', create=True)\n"}, NO_LATE
    ),
    "a missing import is reported once": Case(
        {**PACKAGE, "a.py": "from p.core import late\nlate()\n"},
        NO_LATE,
        ["a.py:1 missing-name late"],
    ),
    "a new use of a member that never was": Case(
        shop(""),
        {"pay.py": "from cart import Cart\nCart().totl()\n"},
        ["pay.py:2 missing-member totl"],
    ),
    "a base that is dropped": Case(
        {**shop("class Big(Cart): ...\n"), "use.py": "from pay import Big\nBig().total()\n"},
        {"pay.py": ("(Cart)", "")},
        ["use.py:2 missing-member total"],
    ),
    "a changed return type": Case(
        {
            **shop("def make() -> Cart: ...\nclass Bag: ..."),
            "u.py": "import pay\npay.make().total\n",
        },
        {"pay.py": ("-> Cart", "-> 'Bag'")},
        ["u.py:2 missing-member total"],
    ),
    "an old fault that stays, or moves": Case(
        shop("def f(): Cart().totl()"),
        {"pay.py": "x = 1\n", "new.py": "from cart import Cart\ndef f(): Cart().totl()\n"},
    ),
    "a method that moves to a base": Case(
        shop(USE), {"cart.py": "class Base:\n    def total(self): ...\nclass Cart(Base): ...\n"}
    ),
    "a method that moves to every subclass": Case(
        shop(USE), {"cart.py": "class Cart: ...\nclass Big(Cart):\n    def total(self): ...\n"}
    ),
    "a class that turns dynamic": Case(
        shop(USE), {"cart.py": ("total(self", "__getattr__(self, n")}
    ),
    "a class that sets its fields by name loses a method, but no field": Case(
        shop("Cart().total(), Cart().rate", f"{CART}        setattr(self, str(), 1)\n"),
        {"cart.py": "class Cart:\n    def load(self): setattr(self, str(), 1)\n"},
        ["pay.py:2 missing-member total"],
    ),
    "a class that starts to set its fields by name": Case(
        shop(USE), {"cart.py": "class Cart:\n    def load(self): setattr(self, str(), 1)\n"}
    ),
    "an unknown base": Case(shop(USE), {"cart.py": "import lib\nclass Cart(lib.Base): ...\n"}),
    "a metaclass": Case(shop(USE), {"cart.py": "import lib\nclass Cart(metaclass=lib.M): ...\n"}),
    "a use that is tested for": Case(
        shop("def f(c: Cart): hasattr(c, 'total') and c.total()"), RENAMED
    ),
    "a use that is meant to fail": Case(
        shop("try: Cart().total\nexcept AttributeError: ..."), RENAMED
    ),
    "a mixin's new use of its host": Case(
        {}, {"m.py": "class AMixin:\n    def f(self): self.host\n"}
    ),
    "a new use in a concrete class whose base is abstract": Case(
        {"a.py": "import abc\nclass Command(abc.ABC): ...\n"},
        {"b.py": "import a\nclass Crawl(a.Command):\n    def f(self): self.nope\n"},
        ["b.py:3 missing-member nope"],
    ),
    "a new use through a field that an annotated parameter fills": Case(
        shop("class A:\n    def __init__(self, c: Cart): self.c = c\n    def env_vars(self): ..."),
        {"new.py": "from pay import A\nA(1).c.nope\nA(1).never\n"},
        ["new.py:2 missing-member nope", "new.py:3 missing-member never"],
    ),
    "an attribute that other code assigns": Case(
        shop("def mark(c): c.seen = 1"), {"new.py": "from cart import Cart\nCart().seen\n"}
    ),
    "an unknown receiver warns": Case(
        shop("def f(cart): cart.total()"), RENAMED, ["warn pay.py:2 maybe-missing-member total"]
    ),
    "an unknown receiver warns in a merge": Case(
        {"cart.py": CART},
        {"pay.py": "def f(cart): cart.total()\n"},
        ["warn pay.py:1 maybe-missing-member total"],
        theirs=RENAMED,
    ),
    "an unknown receiver is silent while a namesake is left": Case(
        shop("def f(cart): cart.total()\nclass Bill:\n    def total(self): ..."), RENAMED
    ),
    "an unknown receiver is silent for a name that dicts have": Case(
        shop("def f(row): row.get(1)", CART.replace("total", "get")), {"cart.py": ("get", "take")}
    ),
    "an import that one side drops and the other uses": Case(
        {"a.py": f"import math\n{MIDDLE}"},
        {"a.py": ("import math\n", "")},
        ["a.py:2 undefined-name math"],
        theirs={"a.py": (MIDDLE, f"{MIDDLE}def f(): math.ceil(1)\n")},
    ),
    "a parameter that is gone from under its use": Case(
        {"a.py": "def f(rate):\n    x = 1\n    y = 2\n    return rate\n"},
        {"a.py": ("(rate)", "()")},
        ["a.py:4 undefined-name rate"],
    ),
    "every way to bind a name": Case(
        {},
        {
            "a.py": """
            from lib import *
            anything
            """,
            "b.py": """
            type Pair[K] = tuple[K, K]
            def f[T](a: T, /, *b, c=1, **d):
                global made
                made = [e for e, (g, *h) in a if (i := e + g + h)]
                with a as (j, k), b as m: import n.o, p as q
                try: print(i, j, k, m, n, q, c, d, __file__)
                except OSError as r: return r
                match a:
                    case [s, *t] | {"k": s, **t}: return s, t
                    case int(real=u) as v: return u, v
                def inner():
                    nonlocal w
                    w = 1
                    return w
                w = 0
                class Local:
                    x = 1
                    y = [z for z in range(x)]
                return Local, inner, Pair
            print(made)
            """,
        },
    ),
    "a function that both sides add": Case(
        {"a.py": f"x = 1\n{MIDDLE}"},
        {"a.py": ("x = 1\n", "def f(): ...\nx = 1\n")},
        ["a.py:4 duplicate f"],
        theirs={"a.py": (MIDDLE, f"{MIDDLE}def f(): ...\n")},
    ),
    "a function that one commit defines twice only warns": Case(
        {"a.py": MIDDLE}, {"a.py": MIDDLE * 2}, ["warn a.py:2 duplicate one"]
    ),
    "overloads and branches are no duplicates": Case(
        {},
        {
            "a.py": "from typing import overload\n@overload\ndef f(): ...\ndef f(): ...\n"
            "if f:\n    def g(): ...\nelse:\n    def g(): ...\n"
        },
    ),
}


@pytest.mark.parametrize("case", CASES.values(), ids=CASES)
def test_names_and_members(bench, case):
    bench.check(case)


MODELS = """
from django.db import models
class Customer(models.Model):
    name = models.CharField()
class Order(models.Model):
    price = models.IntegerField()
    customer = models.ForeignKey(Customer, on_delete=None)
"""
QUERIES = {
    "Order.objects.filter(price__gt=1)": "price",
    "Order.objects.all().order_by('-price')": "price",
    "Order.objects.filter(models.Q(price=1) | models.Q(pk=1))": "price",
    "Order.objects.aggregate(models.Sum('price'))": "price",
    "Order.objects.get(pk=1).price": "price",
    "[each.price for each in Order.objects.all()]": "price",
    "from django import shortcuts; shortcuts.get_object_or_404(Order).price": "price",
    "Order(price=1)": "price",
    "Order.objects.exclude(customer__name__in=[])": "name",
    "Order.objects.first().customer.name": "name",
    "Order.objects.values('customer')": "customer",
}


@pytest.mark.parametrize(("query", "field"), QUERIES.items())
def test_a_renamed_model_field_breaks_a_query_that_the_other_side_adds(bench, query, field):
    user = {"views.py": f"from shop import Order, models\n{query}\n"}
    renamed = {"shop.py": (f"    {field} =", "    other =")}
    bench.check(Case({"shop.py": MODELS}, user))
    bench.check(Case({"shop.py": MODELS}, renamed, [f"views.py:2 missing-member {field}"], user))


def test_a_field_that_becomes_an_annotation_breaks_no_query(bench):
    query = "from shop import Order\nOrder.objects.annotate(price=1).filter(price=1)\n"
    bench.check(Case({"shop.py": MODELS}, {"shop.py": ("price =", "cost ="), "views.py": query}))
