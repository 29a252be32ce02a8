"""Django, SQLAlchemy, pydantic, attrs, Celery and pytest, each with its nearest sound twin."""

import pytest

from tests.support.symbols import Case, changed


def effects(bench, library, use, change):
    """The effects of the change on the use: at a commit, and in a merge with the use."""
    user = {"shop/use.py": f"{use}\n"}
    assert not bench.verdict(Case(library, user)).regressions
    cases = Case(changed(changed({}, library), user), change), Case(library, change, theirs=user)
    verdicts = map(bench.verdict, cases)
    return {"fail" if it.regressions else "warn" if it.warnings else "pass" for it in verdicts}


def edit(text, edits):
    for old, new in zip(edits[::2], edits[1::2], strict=True):
        assert old in text
        text = text.replace(old, new)
    return {"shop/models.py": text}


def judged(bench, models, use, edits):
    library = {"shop/__init__.py": "", "shop/models.py": models}
    return effects(bench, library, use, edit(models, edits))


DJANGO = """from django.db import models
from lib import Lib
class Author(models.Model):
    email = models.EmailField()
class Books(models.QuerySet):
    def live(self, since=None):
        return self.filter(title="a")
class Book(models.Model):
    title = models.CharField()
    price = models.IntegerField()
    author = models.ForeignKey(Author, related_name="books")
    editor = models.ForeignKey("shop.Author", related_name="edited")
    objects = Books.as_manager()
class Review(models.Model):
    book = models.ForeignKey(Book)
"""
IMPORTS = "from shop.models import Author, Book, Review\nfrom django import forms, contrib\n"
PRICE, BOOKS, LIVE = ("price =", "cost ="), ('"books"', '"works"'), ("def live", "def on")
FORM = "class F(forms.ModelForm):\n  {}\n  class Meta:\n    model = Book\n    {} = ['price']"
ADMIN = (
    "@contrib.admin.register(Book)\nclass A(contrib.admin.ModelAdmin):\n  list_display = ['price']"
)
AUTHORS_BOOKS = "def f(a: Author): a.books.all(), Author.objects.filter(books__title=1)"
REVIEWS = "def f(b: Book): b.review_set.all(), Book.objects.filter(review__pk=1)"
BROKEN = {
    "Book.objects.live().update(price=1)": PRICE,
    "Book.objects.get_or_create(defaults={'price': 1})": PRICE,
    "Book.objects.bulk_update([], ['price'])": PRICE,
    "Book.objects.get().save(update_fields=['price'])": PRICE,
    "Book._meta.get_field('price')": PRICE,
    "Author.objects.filter(books__price=1)": PRICE,
    "Author.objects.get().books.filter(price=1)": PRICE,
    "[each.price for each in Book.objects.all()[:5]]": PRICE,
    "def f():\n  book, _ = Book.objects.get_or_create()\n  book.price": PRICE,
    "def f():\n  q = Book.objects.all()\n  q = q.filter()\n  q.order_by('price')": PRICE,
    "async def f(): (await Book.objects.aget()).price": PRICE,
    FORM.format("pass", "fields"): PRICE,
    ADMIN: PRICE,
    "Author.objects.prefetch_related('books')": BOOKS,
    AUTHORS_BOOKS: BOOKS,
    REVIEWS: ("ForeignKey(Book)", "ForeignKey(Book, related_name='notes')"),
    "Book.objects.get().editor_id": ("editor =", "checker ="),
    "Book.objects.get().get_price_display()": PRICE,
    "Book.objects.filter(editor__email=1)": ("email =", "mail ="),
    "Book.objects.live()": LIVE,
    "Book.objects.all().live(since=1)": ("since", "after"),
}


@pytest.mark.parametrize(("use", "edits"), BROKEN.items())
def test_a_django_model_changes_under_a_use(bench, use, edits):
    assert judged(bench, DJANGO, IMPORTS + use, edits) == {"fail"}
    grown = "    title =", "    more = models.IntegerField()\n    title ="
    assert judged(bench, DJANGO, IMPORTS + use, grown) == {"pass"}


def test_a_queryset_knows_its_only_model(bench):
    change = edit(DJANGO, ("title =", "name ="))
    bench.check(Case({"shop/models.py": DJANGO}, change, ["shop/models.py:7 missing-member title"]))


AS_PROPERTY = "price = models.IntegerField()", "@property\n    def price(self): ..."
TO_A_BASE = "class Review(models.Model):", "class Of(models.Model):", "ForeignKey(Book)\n"
SOUND = [
    ("Book.objects.create(price=1)", AS_PROPERTY),
    (FORM.format("price = forms.Field()", "fields"), PRICE),
    (FORM.format("def get_fields(self): ...", "fields"), PRICE),
    (FORM.format("pass", "exclude"), PRICE),
    (f"{ADMIN}\n  def price(self): ...", PRICE),
    ("def f(apps):\n  for each in apps.get_model('shop', 'Book').objects.all(): each.price", PRICE),
    (AUTHORS_BOOKS, ('"books"', '"%(class)ss"')),
    (AUTHORS_BOOKS, ('"books"', "models.NAME")),
    (REVIEWS, ("ForeignKey(Book)", "ParentalKey(Book)")),
    (REVIEWS, ("ForeignKey(Book)", "ForeignKey(models.SWAPPED_MODEL)")),
    (REVIEWS, (*TO_A_BASE, "ForeignKey(Book)\nclass Review(Of): ...\n")),
    ("Book.objects.live()", ("Books.as_manager()", "models.Manager.from_queryset(Books)()")),
    ("Book.objects.live()", (*LIVE, "Books.as_manager()", "Lib.from_queryset(Books)()")),
]


@pytest.mark.parametrize(("use", "edits"), SOUND)
def test_what_django_still_supplies_is_not_missed(bench, use, edits):
    assert judged(bench, DJANGO, IMPORTS + use, edits) == {"pass"}


@pytest.mark.parametrize(
    ("option", "is_broken"),
    [
        ("ordering = ['-book']", True),
        ("unique_together = [('book', 'id')]", True),
        ("indexes = [models.Index(fields=['book'], name='a')]", True),
        ("indexes = [models.Index(fields=['id'], name='book')]", False),
        ("abstract = True\n        ordering = ['book']", False),
    ],
)
def test_a_models_options_use_its_fields(bench, option, is_broken):
    models = {"shop/models.py": f"{DJANGO}    class Meta:\n        {option}\n"}
    verdict = bench.verdict(Case(models, {"shop/models.py": ("book =", "work =")}))
    assert bool(verdict.regressions) == is_broken


ALCHEMY = {
    "declarative": "from sqlalchemy import orm\nclass User(orm.DeclarativeBase):\n    email: str\n",
    "sqlmodel": "import sqlmodel\nclass User(sqlmodel.SQLModel, table=True):\n    email: str\n",
}
SELECTS = [
    "db.get(User, 1).email",
    "db.query(User).filter_by(email=1)",
    "db.query(User).first().email",
    "[each.email for each in db.scalars(select(User)).all()]",
    "(await db.execute(select(User).where(1))).scalar_one().email",
]


@pytest.mark.parametrize("select", SELECTS)
@pytest.mark.parametrize("models", ALCHEMY.values(), ids=ALCHEMY)
def test_the_rows_of_a_session_are_of_its_model(bench, models, select):
    use = f"from sqlalchemy import select\nfrom shop.models import User\nasync def f(db): {select}"
    assert judged(bench, models, use, ("email", "mail")) == {"fail"}
    assert judged(bench, models, use, ("str\n", "str\n    age: int\n")) == {"pass"}


def record(header, base=""):
    return f"{header}\nclass Item{base}:\n    name: str\n"


def grown(line):
    return "    name: str\n", f"    name: str\n    {line}\n"


NAME = "name", "title"
PYDANTIC = record("import pydantic", "(pydantic.BaseModel)")
ALLOWS_EXTRA = "model_config = {'extra': 'allow'}"
ATTRS = record("import attrs\n@attrs.define")
CLASSIC = "import attr\n@attr.s\nclass Item:\n    name = attr.ib()\n"
DATACLASS = record("import dataclasses\n@dataclasses.dataclass")
PLAIN = """class Item:
    def total(self): return 1
    @classmethod
    def make(cls): return cls()
def build(): return Item()
"""
TOTAL, WIDER = ("total(self", "total(self, tax"), ("total(self", "total(self, tax=0")
VIEW = "from rest_framework import views\nclass Item(views.APIView):\n    def {}(self): ...\n"
TASK = "from celery import shared_task\n@shared_task\ndef Item(a): ...\n"
FIXTURE = "import pytest\n@pytest.fixture\ndef item():\n    yield Item()\n"
# The library, a use of it, what breaks that use, and what does not.
TWINS = [
    (PYDANTIC, "Item.model_validate({}).name", NAME, ("name: str", ALLOWS_EXTRA)),
    (ATTRS, "Item(name=1)", grown("age: int"), grown("age: int = attrs.field(factory=int)")),
    (ATTRS, "Item(name=1)", NAME, ("name", "_name")),
    (ATTRS, "Item(name=1)", NAME, ("name: str", "name = attrs.helper()")),
    (
        CLASSIC,
        "Item(1)",
        ("ib()\n", "ib()\n    age = attr.ib()\n"),
        ("ib()\n", "ib()\n    age: int\n"),
    ),
    (
        DATACLASS,
        "import dataclasses\ndataclasses.replace(Item(1), name=2)",
        NAME,
        grown("a: int = 1"),
    ),
    (DATACLASS, "match 1:\n  case Item(name=1): ...", NAME, grown("age: int")),
    ("import enum\nclass Item(enum.Enum):\n    A = 1\n", "Item['A']", ("A =", "B ="), ("1", "2")),
    (PLAIN, "Item.make().total()", TOTAL, WIDER),
    (PLAIN, "from shop.models import build\nbuild().total()", TOTAL, WIDER),
    (PLAIN, "def f(a: Item | None): (a or Item()).total()", TOTAL, WIDER),
    (PLAIN, "def f(a: list[Item] | None): [it.total() for it in a or []]", TOTAL, WIDER),
    (PLAIN, "def f(a: dict[str, Item]): [it.total() for _, it in a.items()]", TOTAL, WIDER),
    (PLAIN, "import typing\nA = typing.Annotated[Item, 1]\ndef f(a: A): a.total()", TOTAL, WIDER),
    (PLAIN, "def f(a):\n  if isinstance(a, Item): a.total()", TOTAL, WIDER),
    (PLAIN, f"{FIXTURE}def test(item): item.total()", TOTAL, WIDER),
    (PLAIN, "Item().total()", ("def total(self)", "@property\n    def total(self) -> int"), WIDER),
    (PLAIN, "import mock\nmock.patch(target='shop.models.build')", ("build", "new"), WIDER),
    (PLAIN, "import mock\nM = 'shop.models'\nmock.patch(f'{M}.build')", ("build", "new"), WIDER),
    (VIEW.format("tenant"), "Item().tenant()", ("tenant", "org"), ("self", "self, a=1")),
    (PLAIN, "import mock\nmock.patch.multiple(Item, total=1, spec=1)", ("total", "sum"), WIDER),
    (record("import msgspec", "(msgspec.Struct)"), "Item(1)", grown("a: int"), grown("a: int = 1")),
    (TASK, "Item.delay(1)", ("(a)", "(a, b)"), ("\ndef Item(", "(bind=True)\ndef Item(self, ")),
]


@pytest.mark.parametrize(("library", "use", "breaking", "sound"), TWINS)
def test_a_breaking_change_fails_and_its_twin_passes(bench, library, use, breaking, sound):
    use = f"from shop.models import Item\n{use}"
    assert judged(bench, library, use, breaking) == {"fail"}
    assert judged(bench, library, use, sound) == {"pass"}


@pytest.mark.parametrize(
    ("library", "use", "edits"),
    [
        (VIEW.format("get_object"), "Item().get_object()", ("get_object", "other")),
        (
            PLAIN,
            f"{FIXTURE}@pytest.mark.parametrize('item', [])\ndef test(item): item.total()",
            TOTAL,
        ),
        (PLAIN, "def f(a: Item | None): (a or {}).total()", TOTAL),
    ],
)
def test_what_may_be_something_else_is_left_alone(bench, library, use, edits):
    assert judged(bench, library, f"from shop.models import Item\n{use}", edits) == {"pass"}


def test_a_validator_uses_the_field_that_it_names(bench):
    model = f"{PYDANTIC}    @pydantic.field_validator('name')\n    def v(cls): ...\n"
    bench.check(Case({"a.py": model}, {"a.py": ("name:", "b:")}, ["a.py:4 missing-member name"]))


@pytest.mark.parametrize(
    ("use", "is_broken"),
    [
        ("def f(): return Cart()", True),
        ("class Big(Cart): ...", True),
        ("def f(a: list[Cart]):\n  b: Cart[int] = {}", False),
        ("def f():\n  from lib import Cart\n  Cart()", False),
        ("B = Cart if typing.TYPE_CHECKING else object", False),
        ("if not typing.TYPE_CHECKING: Cart = object\nCart()", False),
    ],
)
def test_an_import_that_moves_under_type_checking_is_gone_at_run_time(bench, use, is_broken):
    start = {"a.py": "import typing\nfrom lib import Cart\nx = 1\n"}
    moved = {"a.py": ("from lib", "if typing.TYPE_CHECKING:\n    from lib")}
    expected = ["a.py:5 undefined-name Cart"] if is_broken else []
    theirs = {"a.py": ("x = 1\n", f"x = 1\n{use}\n")}
    bench.check(Case(start, moved, expected, theirs))
