import inspect
from pathlib import Path

from repotector.languages.model.focus import DECLARATIONS_ONLY, EVERYTHING, Focus, on_words
from repotector.languages.python.semantics import Python

FILES = {
    "cart.py": """
        class Base:
            def total(self): ...
        class Cart(Base):
            def __init__(self):
                self.rows = []
            def total(self): ...
            def get(self): ...
        """,
    "pay.py": """
        from cart import Base, Cart as Basket
        Basket().total()
        def f(base: Base): base.total()
        def g(thing): thing.total(), thing.get(1)
        def h(text: str, cart: Basket): text.total(), cart.rows
        """,
}


def test_certain_users_are_kept_apart_from_guesses(bench):
    assert bench.users(FILES, "cart.py", "Cart.total") == {
        "certain": ["pay.py:2"],
        "through_base": ["pay.py:3"],
        "guessed": ["pay.py:4"],
    }


def test_a_name_that_every_dict_has_is_not_guessed_at(bench):
    assert bench.users(FILES, "cart.py", "Cart.get") == {}


def test_a_class_is_used_under_its_alias_and_its_constructor_by_calls_alone(bench):
    assert bench.users(FILES, "cart.py", "Cart") == {
        "certain": ["pay.py:1", "pay.py:2", "pay.py:5"]
    }
    assert bench.users(FILES, "cart.py", "Cart.__init__") == {"certain": ["pay.py:2"]}


def test_a_field_is_used_where_it_is_written_and_read(bench):
    assert bench.users(FILES, "cart.py", "Cart.rows") == {"certain": ["cart.py:5", "pay.py:5"]}


def test_the_focus_bears_on_references_alone(bench):
    sources = bench.program(FILES).sources
    bare, full = (
        sources.models({"cart.py": it})["cart.py"] for it in (DECLARATIONS_ONLY, EVERYTHING)
    )
    assert bare.declarations == full.declarations
    assert full.references and not bare.references


def test_emptied_bodies_change_neither_declarations_nor_the_references_in_focus():
    for file in sorted(Path(inspect.getfile(Python)).parent.glob("*.py")):
        source = file.read_bytes()
        whole, thin = (
            Python.extract(source, "python", Focus(it, source))
            for it in (EVERYTHING, on_words(["field"]))
        )
        assert thin.declarations == whole.declarations
        assert {it for it in whole.references if it.name == "field"} <= set(thin.references)
