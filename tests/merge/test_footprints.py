"""Leaving out the pairs whose footprints do not meet loses no finding. These run in-process."""

import random
from contextlib import closing, contextmanager
from itertools import combinations

import pytest

from repotector.git.snapshot import Snapshot
from repotector.git.squashes import MergeStatus
from repotector.merge.sides import WORKTREE, Side
from repotector.operations.merge_check.setting import MergeSetting
from repotector.workspace.workspace import Workspace


def migration(after):
    return (
        "from django.db import migrations\n"
        f"class Migration(migrations.Migration):\n    dependencies = [{after}]\n"
    )


BASE = {
    ".repotector/intent.json": '{"domain": "shop", "gates": {"cycles": "error"}}',
    "pyproject.toml": '[project]\nname = "shop"\ndependencies = [\n"django",\n"httpx",\n]\n',
    "shop/__init__.py": "",
    "shop/tax.py": "def rate(zone):\n    return 1\n\n\ndef unused():\n    return 0\n",
    "shop/facade.py": "from shop.tax import rate as levy\n",
    "shop/cart.py": "class Cart:\n    def total(self): ...\n\n    def empty(self): ...\n",
    "shop/bag.py": "class Bag:\n    def weigh(self): ...\n\n    def total(self): ...\n",
    "shop/makers.py": (
        "from shop.bag import Bag\nfrom shop.cart import Cart\n\ndef make() -> Cart: ...\n"
    ),
    "shop/session.py": "from shop.makers import make\n\ncurrent = make()\n",
    "shop/till.py": "from shop.session import current\n\ndef ring():\n    current.total()\n",
    "shop/base.py": "from abc import ABC, abstractmethod\n\nclass Payer(ABC):\n    x = 1\n",
    "shop/middle.py": "from shop.base import Payer\n\nclass Online(Payer): ...\n",
    "shop/models.py": "from django.db import models\nclass Item(models.Model):\n    price = 1\n",
    "shop/views.py": "from shop.models import Item\n\n\nx = 1\n",
    "shop/a.py": "",
    "shop/b.py": "import shop.c\n",
    "shop/c.py": "",
    "shop/d.py": "import shop.a\n",
    "shop/migrations/__init__.py": "",
    "shop/migrations/0001_initial.py": migration(""),
    "notes/one.txt": "one\n",
    "web/inner.ts": "export const far = 1\n",
    "web/mid.ts": "export * from './inner'\nexport const near = 1\n",
    "web/index.ts": "export * from './mid'\n",
}
ABSTRACT = "    @abstractmethod\n    def pay(self): ...\n"
NEW_PAYER = "from shop.middle import Online\n\nclass Card(Online): ...\n\ndef new():\n    Card()\n"
# An edit gives a file's new text, a replacement within it, or None to delete it.
COLLIDING = {
    "a name removed and imported": (
        {"shop/tax.py": ("def unused", "def other")},
        {"shop/u1.py": "from shop.tax import unused\n"},
    ),
    "a call through an alias": (
        {"shop/tax.py": ("zone", "zone, day")},
        {"shop/u2.py": "from shop.facade import levy\n\nlevy(1)\n"},
    ),
    "a method reached through two files": (
        {"shop/cart.py": ("empty", "clear")},
        {"shop/u3.py": "from shop.session import current\n\ncurrent.empty()\n"},
    ),
    "a type changed far from its new use": (
        {"shop/makers.py": ("-> Cart", "-> Bag")},
        {"shop/till.py": ("total()", "empty()")},
    ),
    "a use that neither side touched": (
        {"shop/makers.py": ("-> Cart", "-> Bag")},
        {"shop/bag.py": ("total", "summed")},
    ),
    "a field within a lookup": (
        {"shop/models.py": ("price", "cost")},
        {"shop/views.py": ("x = 1", "x = Item.objects.filter(price__gt=1)")},
    ),
    "a new duty of a distant base": (
        {"shop/base.py": ("    x = 1\n", ABSTRACT)},
        {"shop/u4.py": NEW_PAYER},
    ),
    "a cycle through old files": (
        {"shop/a.py": "import shop.b\n"},
        {"shop/c.py": "import shop.d\n"},
    ),
    "two migrations": (
        {"shop/migrations/0002_a.py": migration("('shop', '0001_initial')")},
        {"shop/migrations/0002_b.py": migration("('shop', '0001_initial')")},
    ),
    "a package dropped and imported": (
        {"pyproject.toml": ('"httpx",\n', "")},
        {"shop/u5.py": "import httpx\n"},
    ),
    "a folder moved and added to": (
        {"notes/one.txt": None, "texts/one.txt": "one\n"},
        {"notes/two.txt": "two\n"},
    ),
    "a file where a folder comes": ({"data": "x\n"}, {"data/rows.txt": "y\n"}),
    "a star export dropped": (
        {"web/mid.ts": ("export * from './inner'\n", "")},
        {"web/u6.ts": "import { far } from './index'\nfar\n"},
    ),
    "a file deleted and imported": (
        {"shop/facade.py": None},
        {"shop/u7.py": "import shop.facade\n"},
    ),
}
HARMLESS = [
    {"shop/tax.py": ("return 0", "return 2")},
    {"shop/bag.py": ("def weigh(self): ...", "def weigh(self): return 3")},
    {"shop/fresh.py": "from shop.cart import Cart\n\ndef fresh():\n    return Cart()\n"},
    {"README.md": "# Shop\n"},
]
EDITS = [*(edit for pair in COLLIDING.values() for edit in pair), *HARMLESS]


@contextmanager
def sides_of(repo, edits, moved_on=()):
    """A branch for each edit. Those in `moved_on` start after main has renamed a file."""
    repo.commit(BASE)
    forks = [repo.git("rev-parse", "HEAD")]
    repo.commit({"shop/bag.py": None, "shop/sack.py": BASE["shop/bag.py"]} if moved_on else {})
    forks.append(repo.git("rev-parse", "HEAD"))
    sides = []
    for number, edit in enumerate(edits):
        fork = forks[number in moved_on]
        repo.git("switch", "-q", "--detach", fork)
        texts = {
            p: repo.read(p).replace(*e) if isinstance(e, tuple) else e for p, e in edit.items()
        }
        commit = repo.commit(texts).git("rev-parse", "HEAD")
        name = f"side-{number}"
        sides.append(Side(name, WORKTREE, Snapshot(commit), MergeStatus(fork), name))
    repo.git("switch", "-q", "main")
    with Workspace(str(repo.path)) as workspace, closing(MergeSetting(workspace)) as setting:
        yield setting, sides


def findings(trial):
    return [
        list(each) for each in (trial.conflicts, trial.regressions, trial.warnings, trial.doubts)
    ]


def test_each_way_to_collide_is_merged_and_its_result_kept(repo):
    with sides_of(repo, EDITS[: -len(HARMLESS)]) as (setting, sides):
        for name, ours, theirs in zip(COLLIDING, sides[::2], sides[1::2], strict=True):
            merged, kept = setting.trial(ours, theirs), setting.trial(ours, theirs)
            assert merged.verdict == "fail", name
            assert findings(kept) == findings(merged) and kept.inputs is None, name


def test_work_on_other_things_is_not_merged(repo):
    with sides_of(repo, HARMLESS) as (setting, sides):
        assert all(setting.footprints.are_apart(*pair) for pair in combinations(sides, 2))


def test_two_edits_of_a_file_that_main_renamed_between_them_meet(repo):
    edits = [
        {f"shop/{name}.py": ("weigh(self): ...", f"weigh(self): {name!r}")}
        for name in ("bag", "sack")
    ]
    with sides_of(repo, edits, moved_on=[1]) as (setting, sides):
        assert setting.trial(*sides).conflicts


@pytest.mark.parametrize("seed", range(2))
def test_the_findings_are_those_of_merging_every_pair(repo, seed):
    pick = random.Random(seed)
    pairs = pick.sample(list(COLLIDING.values()), 2)
    edits = [edit for pair in pairs for edit in pair]
    edits += (pick.choice(EDITS) | pick.choice(HARMLESS) for _ in range(5))
    with sides_of(repo, edits) as (setting, sides):
        for ours, theirs in combinations(sides, 2):
            assert findings(setting.trial(ours, theirs)) == findings(
                setting.trials.run(ours, theirs)
            )
        assert any(setting.footprints.are_apart(*pair) for pair in combinations(sides, 2))
