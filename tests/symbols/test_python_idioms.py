"""Decorators, collections and library bases, each with its nearest sound twin."""

import pytest

from tests.support.symbols import Case


def blocks(bench, library, use, edit):
    """Whether the edit breaks the use. A commit and a merge have to agree."""
    start, user, change = {"a.py": library}, {"b.py": f"from a import *\n{use}\n"}, {"a.py": edit}
    assert not bench.verdict(Case(start, user)).regressions
    cases = Case(start | user, change), Case(start, change, theirs=user)
    (answer,) = {bool(bench.verdict(each).regressions) for each in cases}
    return answer


def wrapping(takes="*args, **kwargs", body="return f(*args, **kwargs)"):
    return f"def worn(f):\n    def inner({takes}):\n        {body}\n    return inner\n@worn"


FACTORY = """def worn(times):
    def decorate(f):
        def inner(*args, **kwargs):
            return f(*args, **kwargs)
        return inner
    return decorate
@worn(3)"""
# Whether each leaves the parameters as they are.
DECORATORS = {
    wrapping(): True,
    wrapping("*args: int, **kwargs: int"): True,
    FACTORY: True,
    "def worn(f):\n    print(f)\n    return f\n@worn": True,
    "import flask\napp = flask.Flask()\n@app.get('/pay')": True,
    "from django.contrib.auth.decorators import login_required\n@login_required": True,
    wrapping(body="return f(*args, fee=1, **kwargs)"): False,
    wrapping(body="return f(1, *args, **kwargs)"): False,
    wrapping(body="kwargs['fee'] = 1; return f(*args, **kwargs)"): False,
    wrapping(body="kwargs.setdefault('fee', 1); return f(*args, **kwargs)"): False,
    wrapping(body="print(kwargs); return f(*args, **kwargs)"): False,
    "def worn(f):\n    f = staticmethod(f)\n    return f\n@worn": False,
    "from lib import login_required\n@login_required": False,
    "from unittest import mock\n@mock.patch('os.sep')": False,
}


@pytest.mark.parametrize(("decorator", "is_plain"), DECORATORS.items())
def test_a_call_is_checked_through_a_decorator_that_passes_it_on(bench, decorator, is_plain):
    library = f"{decorator}\ndef pay(cart): ...\n"
    assert blocks(bench, library, "pay(1)", ("(cart)", "(cart, fee)")) == is_plain
    assert not blocks(bench, library, "pay(1)", ("(cart)", "(cart, fee=0)"))


CART = "class Cart:\n    def total(self): ...\n"
FIXTURE = "import pytest\n@pytest.fixture\ndef cart():\n    it = Cart()\n    {}\n    return it\n"
RECEIVERS = {
    "def f(a: list[Cart]): [it.total() for _, it in enumerate(a)]": True,
    "def f(a: list[Cart]): [it.total() for it, _ in enumerate(a)]": False,
    "def f(a: list[Cart], b): [it.total() for _, it in zip(b, a)]": True,
    "def f(a: tuple[Cart, ...]): [it.total() for it in a]": True,
    "def f(*a: Cart): [it.total() for it in a]": True,
    "def f(a: 'list[Cart]'): a.pop().total()": True,
    FIXTURE.format("print(it)") + "def test(cart): cart.total()": True,
    FIXTURE.format("it = print(it)") + "def test(cart): cart.total()": False,
}


@pytest.mark.parametrize(("use", "is_known"), RECEIVERS.items())
def test_the_type_of_a_receiver(bench, use, is_known):
    assert blocks(bench, CART, use, ("(self)", "(self, tax)")) == is_known


BASES = {
    "django.contrib.auth.models.AbstractBaseUser": "check_password",
    "model_utils.models.TimeStampedModel": "created",
    "django.forms.ModelForm": "clean",
    "rest_framework.serializers.ModelSerializer": "validate",
    "rest_framework.test.APITestCase": "assertContains",
    "flask_login.UserMixin": "get_id",
    "threading.Thread": "join",
}


@pytest.mark.parametrize(("base", "inherited"), BASES.items())
def test_beside_a_known_base_only_its_own_members_may_go(bench, base, inherited):
    module, _, name = base.rpartition(".")
    for member in ("notify", inherited):
        library = f"from {module} import {name}\nclass A({name}):\n    def {member}(self): ...\n"
        is_blocked = blocks(bench, library, f"A().{member}()", (f"def {member}", "def other"))
        assert is_blocked == (member != inherited)


def model(body, header=""):
    return f"from pydantic import BaseModel, Field\n{header}\nclass A(BaseModel):\n    {body}\n"


STRICT = model("model_config = dict(extra='forbid')") + "class B(A):\n    a: int = 1\n"
NULLABLE = "a: int", "a: int\n    b: int | None"
ABSTRACT = "import abc, pydantic\nclass A(abc.ABC):\n    x = 1\n"
DUTY = "x = 1", "@abc.abstractmethod\n    def {}(self): ..."
OPTIONS = "import typing\nclass A(typing.TypedDict):\n    a: int\ndef send(to, how: A): ...\n"
TABLES = """from sqlalchemy.orm import DeclarativeBase, Mapped
class Team(DeclarativeBase):
    name: Mapped[str]
class User(DeclarativeBase):
    team: Mapped["Team"]
"""
DJANGO = "from django.db import models\nclass A(models.Model):\n    name = 1\n"
NAME = "name", "title"
CASES = [
    (STRICT, "B(a=1)", ("a: int", "b: int"), True),
    (STRICT, "B(a=1)", ("a: int = 1", "model_config = dict(extra='ignore')"), False),
    (STRICT, "B(a=1)", ("a: int = 1", "b: int = Field(alias='a')"), False),
    (model("a: int = Field(alias='x')"), "A(x=1)", ("'x')", "'x')\n    b: int"), True),
    (model("a: int", "from pydantic import field_validator"), "A(a=1)", NULLABLE, True),
    (model("a: int"), "A(a=1)", NULLABLE, False),
    (ABSTRACT, "class B(pydantic.BaseModel, A): ...\nB()", (DUTY[0], DUTY[1].format("go")), True),
    (
        ABSTRACT,
        "class B(pydantic.BaseModel, A): ...\nB()",
        (DUTY[0], DUTY[1].format("json")),
        False,
    ),
    (ABSTRACT, "class B(A, Exception): ...\nB()", (DUTY[0], DUTY[1].format("go")), False),
    (OPTIONS, "send(1, {'a': 1})", ("a: int", "a: int\n    b: int"), True),
    (OPTIONS, "send(1, how={'a': 1})", ("a: int", "b: int"), True),
    (OPTIONS, "send({'a': 1}, print())", ("a: int", "b: int"), False),
    (TABLES, "def f(user: User): user.team.name", NAME, True),
    (TABLES, "User.team.has(1)", NAME, False),
    (TABLES, "from sqlalchemy import update\nupdate(Team).where(1).values(name=1)", NAME, True),
    (DJANGO, "A.objects.values('id').filter(name=1)", NAME, True),
    (DJANGO, "A.objects.values('id').filter().first().get(name=1)", NAME, False),
]


@pytest.mark.parametrize(("library", "use", "edit", "is_broken"), CASES)
def test_records_and_tables(bench, library, use, edit, is_broken):
    assert blocks(bench, library, use, edit) == is_broken
