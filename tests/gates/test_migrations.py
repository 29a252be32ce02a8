"""The migrations gate: one order for each series."""

import marshal
import random

import pytest

from repotector.atlas.file_view import FileView
from repotector.atlas.migrations import changed_migrations
from repotector.git.snapshot import Snapshot
from repotector.languages.migrations.scripts import stored_script
from tests.fuzz.test_language_readers import mutated
from tests.support.hooks import Agent
from tests.support.small_changes import atlases, judged


def django(*parents, extra=""):
    listed = [("shop", each) for each in parents]
    return f"class Migration(migrations.Migration):\n    dependencies = {listed}\n    {extra}\n"


def alembic(revision, parent, extra=""):
    return f"revision = {revision!r}\ndown_revision = {parent!r}\n{extra}\n"


D, A = "shop/migrations/", "alembic/versions/"
START = {
    f"{D}0001_a.py": django(),
    f"{D}0002_b.py": django("0001_a"),
    "alembic/env.py": "",
    f"{A}a.py": alembic("a", None),
    f"{A}b.py": alembic("b", "a"),
    "db/migrate/20240101000000_add_a.rb": "",
    "db/migration/V1_1__a.sql": "",
    "store/migrations/001_a.up.sql": "",
    "docs/adr/0001-cache.md": "# Cache\n",
}
SQUASH = django(extra="replaces = [('shop', '0001_a'), ('shop', '0002_b')]")
CASES = {
    "django next": ({f"{D}0003_c.py": django("0002_b")}, []),
    "django fork": ({f"{D}0002_c.py": django("0001_a")}, ["blocks two-heads"]),
    "django joined": (
        {f"{D}0002_c.py": django("0001_a"), f"{D}0003_m.py": django("0002_b", "0002_c")},
        [],
    ),
    "django squash": ({f"{D}0001_squashed.py": SQUASH}, []),
    "django parent deleted": ({f"{D}0001_a.py": None}, ["blocks missing-migration"]),
    "alembic next": ({f"{A}c.py": alembic("c", "b")}, []),
    "alembic fork": ({f"{A}c.py": alembic("c", "a")}, ["blocks two-heads"]),
    "alembic labelled": ({f"{A}c.py": alembic("c", None, "branch_labels = ('x',)")}, []),
    "alembic joined": ({f"{A}c.py": alembic("c", "a"), f"{A}m.py": alembic("m", ("b", "c"))}, []),
    "alembic same id": ({f"{A}c.py": alembic("b", "a")}, ["blocks repeated-number"]),
    "rails version": ({"db/migrate/20240101000000_add_b.rb": ""}, ["blocks repeated-number"]),
    "rails name": ({"db/migrate/20240102000000_add_a.rb": ""}, ["blocks repeated-number"]),
    "flyway respelled": ({"db/migration/V1.1.0__b.sql": ""}, ["blocks repeated-number"]),
    "flyway undo": ({"db/migration/U1_1__a.sql": ""}, []),
    "sql down": ({"store/migrations/001_a.down.sql": ""}, []),
    "sql repeated": ({"store/migrations/1_b.up.sql": ""}, ["blocks repeated-number"]),
    "sql other database": ({"store/migrations/mysql/001_b.up.sql": ""}, []),
    "adr repeated": ({"docs/adr/0001-queue.md": "# Queue\n"}, ["warns repeated-number"]),
    "adr translated": ({"docs/adr/0001-cache.fr.md": "# Cache\n"}, []),
}


@pytest.mark.parametrize(("change", "expected"), CASES.values(), ids=CASES)
def test_a_change_is_judged_by_the_order_that_it_leaves(repo, change, expected):
    assert judged(repo, "migrations", START, change) == expected


def test_an_old_fork_does_not_block_an_edit(repo):
    start = START | {f"{D}0002_c.py": django("0001_a")}
    assert judged(repo, "migrations", start, {f"{D}0002_c.py": django("0001_a") + "#\n"}) == []


def test_the_changed_migrations_are_listed(repo):
    first = repo.commit(START).git("rev-parse", "HEAD")
    repo.commit({f"{D}0003_c.py": django("0002_b"), f"{A}b.py": None, "app.py": ""})
    with atlases(repo) as store:
        atlas = store.atlas(Snapshot(repo.git("rev-parse", "HEAD")))
        changed = changed_migrations(FileView.of_snapshot(atlas, Snapshot(first)), FileView(atlas))
    assert changed == [(f"{A}b.py", "alembic", "removed"), (f"{D}0003_c.py", "django", "added")]


def test_a_trial_merge_names_both_migrations_and_the_fix(repo, tmp_path):
    repo.commit(START).guard()
    other = repo.add_worktree(tmp_path / "weight", "weight")
    other.commit({f"{D}0003_weight.py": django("0002_b")})
    repo.commit({f"{D}0003_colour.py": django("0002_b")})
    text = str(other.run("merge-check", status=1))
    assert f"added {D}0003_weight.py" in text
    assert f"added {D}0003_colour.py" in text
    assert "makemigrations --merge shop" in text


def test_a_fork_and_a_dropped_package_hold_an_agent_at_the_end_of_its_turn(repo):
    repo.commit(START | {"requirements.txt": "httpx\n", "app.py": "import httpx\n"}).guard()
    agent = Agent(repo).start()
    agent.propose("./generate.sh")
    repo.commit({f"{D}0002_c.py": django("0001_a"), "requirements.txt": ""})
    text = agent.stop().text
    assert "2 leaf migrations" in text
    assert "httpx has left requirements.txt" in text


def test_any_text_is_read_as_a_script_or_as_none():
    rng = random.Random(0)
    for text in [SQUASH, django("0001_a"), alembic("m", ("b", "c"), "depends_on = 'x'")] * 100:
        stored = stored_script(mutated(text, rng).encode(), "")
        assert marshal.loads(marshal.dumps(stored)) == stored
