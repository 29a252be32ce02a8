import pytest

from tests.support.symbols import Case

HEAD = """\
import abc, dataclasses, functools, lib, pydantic, typing
from dataclasses import dataclass, field
"""
METHOD = "class It:\n    {}def m({}): ..."
DATA = "@dataclass\nclass It:\n    a: int\n"
MODEL = "class It(pydantic.BaseModel):\n    a: int\n"
TYPED = "class It(typing.TypedDict):\n    a: int\n"
TUPLE = "class It(typing.NamedTuple):\n    a: int\n"
INIT = "class Base:\n    def __init__(self, {}): ...\nclass It(Base): ..."

# The definition before, the definition after, and a use that fitted.
BREAKING = [
    ("def It(a): ...", "def It(a, b): ...", "It(1)"),
    ("def It(a, b): ...", "def It(a): ...", "It(1, 2)"),
    ("def It(a): ...", "def It(b): ...", "It(a=1)"),
    ("def It(a): ...", "def It(*, a): ...", "It(1)"),
    ("def It(a): ...", "def It(a, /): ...", "It(a=1)"),
    ("def It(a, b=1): ...", "def It(b=1, a=2): ...", "It(1, b=2)"),
    ("def It(*a): ...", "def It(*a, b): ...", "It(*[])"),
    ("def It(): ...", "@functools.cache\ndef It(a): ...", "It()"),
    (METHOD.format("", "self"), METHOD.format("", "self, a"), "It().m()"),
    (METHOD.format("", "self"), METHOD.format("@staticmethod\n    ", "a"), "It().m()"),
    (METHOD.format("@classmethod\n    ", "cls"), METHOD.format("", "self"), "It.m()"),
    (INIT.format("a"), INIT.format("a, b"), "It(1)"),
    ("class It: ...", "class It:\n    def __init__(self, a): ...", "It()"),
    (DATA, f"{DATA}    b: int", "It(1)"),
    (DATA, f"{DATA}    b: int = field(repr=False)", "It(1)"),
    (DATA, DATA.replace("dataclass", "dataclass(kw_only=True)"), "It(1)"),
    (TUPLE, f"{TUPLE}    b: int", "It(1)"),
    (MODEL, f"{MODEL}    b: int = pydantic.Field(..., gt=0)", "It(a=1)"),
    (TYPED, f"{TYPED}    b: int", "It(a=1)"),
    (TYPED, f"{TYPED}    b: int", "row: It = {'a': 1}"),
]
COMPATIBLE = [
    ("def It(a): ...", "def It(a, b=1, *c, d=2): ...", "It(1)"),
    ("def It(a): ...", "def It(b): ...", "It(1)"),
    ("def It(a): ...", "def It(**b): ...", "It(a=1)"),
    ("def It(a): ...", "def It(a, b): ...", "It(*[1, 2])"),
    ("def It(a): ...", "def It(a, b): ...", "It(1, **{})"),
    ("def It(a): ...", "@lib.inject\ndef It(a, b): ...", "It(1)"),
    ("def It(a): ...", "def It(a, b): ...\nIt = lib.wrap(It)", "It(1)"),
    ("def It(a): ...", "if lib:\n    def It(a): ...\nelse:\n    def It(): ...", "It(1)"),
    (INIT.format("a"), "class It(lib.Base): ...", "It(1)"),
    (INIT.format("a"), INIT.format("a, b").replace("(Base)", "(lib.A, Base)"), "It(1)"),
    (DATA, f"{DATA}    b: int = 0\n    c: typing.ClassVar[int]", "It(1)"),
    (
        DATA,
        f"{DATA}    b: int = field(init=False)\n    c: list = field(default_factory=list)",
        "It(1)",
    ),
    (MODEL, f"{MODEL}    b: int = pydantic.Field(0)\n    _c: int", "It(a=1, extra=2)"),
    (MODEL, MODEL.replace("a: int", "b: int = pydantic.Field(alias='a')"), "It(a=1)"),
    (TYPED, f"{TYPED}    b: typing.NotRequired[int]", "row: It = {'a': 1}"),
]


def change(old, new, use, expected=()):
    before = {"it.py": f"{HEAD}{old}\n", "use.py": f"from it import It\n{use}\n"}
    return Case(before, {"it.py": f"{HEAD}{new}\n"}, expected)


@pytest.mark.parametrize(("old", "new", "use"), BREAKING)
def test_a_call_that_no_longer_fits_is_blocked(bench, old, new, use):
    name = "m" if ".m(" in use else "It"
    bench.check(change(old, new, use, [f"use.py:2 wrong-arguments {name}"]))


@pytest.mark.parametrize(("old", "new", "use"), COMPATIBLE)
def test_a_call_that_may_still_fit_is_silent(bench, old, new, use):
    bench.check(change(old, new, use))


def test_a_call_is_followed_through_aliases_and_re_exports(bench):
    before = {
        "p/__init__.py": "from p.util import parse as load\n",
        "p/util.py": "def parse(text): ...\n",
        "a.py": "from p import load as read\ndef f():\n    read(1)\n",
        "b.py": "import p\np.load(1)\n",
        "namesake.py": "def parse(text): ...\nparse(1)\n",
    }
    expected = ["a.py:3 wrong-arguments read", "b.py:2 wrong-arguments load"]
    bench.check(Case(before, {"p/util.py": ("text", "text, strict")}, expected))


def test_a_changed_constructor_breaks_a_call_through_super(bench):
    child = "import it\nclass Child(it.It):\n    def __init__(self):\n        super().__init__(1)\n"
    before = {"it.py": INIT.format("a"), "child.py": child}
    bench.check(
        Case(before, {"it.py": INIT.format("a, b")}, ["child.py:4 wrong-arguments __init__"])
    )


def test_a_key_that_left_a_typed_dict_is_missed(bench):
    use = "def f(row: It): row['a']"
    bench.check(change(TYPED, TYPED.replace("a:", "b:"), use, ["use.py:2 missing-member a"]))


STORE = "import abc\nclass Store(abc.ABC):\n    @abc.abstractmethod\n    def get(self): ...\n"
WITH_PUT = {"store.py": f"{STORE}    @abc.abstractmethod\n    def put(self): ...\n"}
DISK = {"disk.py": "from store import Store\nclass Disk(Store):\n    def get(self): return 1\n"}
PROTOCOL = "import typing\nclass Store(typing.Protocol):\n    def get(self): ...\n"
LACKS = ["disk.py:2 not-implemented Disk"]
CONTRACTS = {
    "a new abstract method": Case({"store.py": STORE, **DISK}, WITH_PUT, LACKS),
    "one that meets a new subclass": Case({"store.py": STORE}, WITH_PUT, LACKS, theirs=DISK),
    "a dropped implementation": Case({"store.py": STORE, **DISK}, {"disk.py": ("get", "x")}, LACKS),
    "a protocol's new method": Case(
        {"store.py": PROTOCOL, **DISK}, {"store.py": f"{PROTOCOL}    def put(self): ...\n"}, LACKS
    ),
    "a method with a default": Case(
        {"store.py": STORE, **DISK}, {"store.py": f"{STORE}    def put(self): ...\n"}
    ),
    "a class that is only a name for its base": Case(
        {"store.py": STORE, "mark.py": "import library\nclass Mark(library.Store): pass\n"},
        {"mark.py": "import store\nclass Mark(store.Store): pass\n"},
    ),
    "a new class may be abstract": Case(WITH_PUT, DISK),
    "but it may not be called": Case(
        WITH_PUT, {"disk.py": DISK["disk.py"] + "Disk()\n"}, ["disk.py:4 not-implemented Disk"]
    ),
}


@pytest.mark.parametrize("case", CONTRACTS.values(), ids=CONTRACTS)
def test_abstract_bases_and_protocols(bench, case):
    bench.check(case)
