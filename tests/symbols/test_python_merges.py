import pytest

from tests.support.symbols import Case

# A text with two places, what one side puts in the first and the other in the second, the finding.
TWICE = {
    "a constant": ("#1\n#2\n", "RATE = 1", "RATE = 2", "1 duplicate RATE"),
    "the same constant": ("#1\n#2\n", "RATE = 1", "RATE = 1", ""),
    "an import and a function": ("#1\n#2\n", "from b import f", "def f(): ...", "2 duplicate f"),
    "two imports": ("#1\n#2\n", "from b import f", "from lib import f", "2 duplicate f"),
    "two imports of one thing": ("#1\n#2\n", "from b import f", "from c import f", ""),
    "two modules of a package": ("#1\n#2\n", "import os.path", "import os.abc", ""),
    "a field": ("class A:\n    x = 0\n    #1\n    #2\n", "n: int", "n: str", "3 duplicate n"),
    "an enum member": (
        "import enum\nclass A(enum.Enum):\n    X = 0\n    #1\n    #2\n",
        "B = 1",
        "B = 1",
        "4 duplicate B",
    ),
    "a property": (
        "class A:\n    x = 0\n    #1\n    #2\n",
        *["@property\n    def n(self): ..."] * 2,
        "5 duplicate n",
    ),
    "a parameter": ("def f(\n#1\n#2\n): ...\n", "a=1,", "a=1,", "1 duplicate f"),
    "an argument": ("print(\n#1\n#2\n)\n", "end='',", "end='',", "3 duplicate end"),
    "a key": ("D = {\n#1\n#2\n}\n", "'a': 1,", "'a': 2,", "3 duplicate a"),
    "a value that builds on the first": ("X = 1\n#1\n#2\n", "X = X + 1", "X = X * 2", ""),
    "a field that two methods set": (
        "class A:\n    x = 0\n    #1\n    #2\n",
        "def f(self): self.n = 1",
        "def g(self): self.n = 2",
        "",
    ),
}


@pytest.mark.parametrize(("text", "ours", "theirs", "finding"), TWICE.values(), ids=TWICE)
def test_a_name_that_both_sides_add(bench, text, ours, theirs, finding):
    files = {"a.py": text, "b.py": "def f(): ...\n", "c.py": "from b import f\n"}
    expected = [f"a.py:{finding}"] if finding else []
    bench.check(Case(files, {"a.py": ("#1", ours)}, expected, {"a.py": ("#2", theirs)}))


def test_one_author_may_rebind_a_variable_an_import_or_a_key(bench):
    text = "from lib import A\nclass A(A): ...\nX = 1\nX = {'a': 1, 'a': 2}\n"
    bench.check(Case({}, {"a.py": text}))


ABSTRACT = "import abc\nclass Base(abc.ABC):\n    @abc.abstractmethod\n    def pay(self, a): pass\n"
INFORMAL = "class Base:\n    def pay(self, a):\n        raise NotImplementedError('pay()')\n"
CARD = {"card.py": "from base import Base\nclass Card(Base):\n    def pay(self, a): pass\n"}


@pytest.mark.parametrize("base", [ABSTRACT, INFORMAL], ids=["abstract", "informal"])
@pytest.mark.parametrize(
    ("parameters", "breaks"),
    [("a, b", True), ("a, *, b", True), ("", True), ("a, b=1", False), ("b", False)],
)
def test_an_implementation_has_to_follow_its_abstract_method(bench, base, parameters, breaks):
    change = {"base.py": ("self, a", f"self, {parameters}")}
    expected = ["card.py:3 not-implemented Card"] if breaks else []
    bench.check(Case({"base.py": base, **CARD}, change, expected))
    bench.check(Case({"base.py": base}, change, expected, theirs=CARD))


def test_an_implementation_may_depart_from_its_abstract_method_of_its_own_accord(bench):
    bench.check(Case({"base.py": ABSTRACT, **CARD}, {"card.py": ("self, a", "self, a, b")}))


BASES = {
    "declarative": "from sqlalchemy import orm\nclass Base(orm.DeclarativeBase): ...",
    "made": "from sqlalchemy.orm import declarative_base\nBase = declarative_base()",
    "flask": "import flask_sqlalchemy\ndb = flask_sqlalchemy.SQLAlchemy()\nBase = db.Model",
}
RENAMED = {"shop.py": ("price", "cost")}


@pytest.mark.parametrize("base", BASES.values(), ids=BASES)
@pytest.mark.parametrize(
    "query",
    ["Order.price > 1", "Order(price=1)", "s.query(Order).order_by().filter_by(price=1)"],
)
def test_a_renamed_column_breaks_a_query_that_the_other_side_adds(bench, base, query):
    files = {"shop.py": f"{base}\nclass Order(Base):\n    price = 0\n"}
    user = {"views.py": f"from shop import Order\ndef f(s): {query}, Order.query, Order.other\n"}
    bench.check(Case(files, RENAMED, ["views.py:2 missing-member price"], user))


def test_a_custom_user_loses_its_own_fields_but_not_those_of_django(bench):
    user = "from django.contrib.auth import models\nclass User(models.AbstractUser):\n"
    query = "from shop import User\nUser.objects.filter(price=1, email=2)\n"
    files = {"shop.py": f"{user}    price = email = 0\n", "views.py": query}
    change = {"shop.py": ("price = email", "cost")}
    bench.check(Case(files, change, ["views.py:2 missing-member price"]))
