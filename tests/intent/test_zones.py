import random
import re
from fnmatch import fnmatchcase
from itertools import product

import pytest

from repotector.intent.glob_syntax import to_regex
from repotector.intent.overlap import overlapping
from repotector.intent.zones import Zone
from tests.support.globs import overlap, zones_overlap


@pytest.fixture
def zone(tmp_path):
    for path in ("Makefile", "lib.v2/a.sql", "app/[id]/page.tsx"):
        (tmp_path / path).parent.mkdir(parents=True, exist_ok=True)
        (tmp_path / path).touch()
    return lambda name: Zone.parse(name, str(tmp_path))


@pytest.mark.parametrize(
    ("one", "other", "clash"),
    [
        ("**/*.sql", "src/*.css", False),
        ("**/*.sql", "src/new.py", False),
        ("**/*.sql", "Makefile", False),
        ("**/*.sql", "lib.v2", True),
        ("**/*.sql", "db/", True),
        ("*.sql", "db/deep/new.sql", True),
        ("./*.sql", "db/new.sql", False),
        ("src/*.css", "src/deep/a.css", False),
        ("src/auth*", "src/auth.ts", True),
        ("src/auth*", "src/auth/login.ts", True),
        ("src/auth", "src/authors.py", False),
        ("src/test_*.py", "src/*_slow.py", True),
        ("src/*.{ts,tsx}", "src/a.tsx", True),
        ("src/*.{ts,tsx}", "src/*.js", False),
        ("src/[a-m]*.py", "src/[n-z]*.py", False),
        ("src/[!a]*.py", "src/[a]*.py", False),
        ("README.md", "docs/README.md", False),
        ("app/[id]/page.tsx", "app/i/page.tsx", False),
        ("app/[id]/**", "app/[id]/page.tsx", True),
        ("new/[slug].tsx", "new/**/*.tsx", True),
        (".", "a/b.py", True),
        ("a\nb/*.py", "a\nb/c.py", True),
    ],
)
def test_zones_clash_only_where_one_file_could_lie_in_both(zone, one, other, clash):
    assert zones_overlap(zone(one), zone(other)) is clash
    assert zones_overlap(zone(other), zone(one)) is clash


def test_a_bracketed_name_that_does_not_exist_yet_covers_itself(zone):
    assert zone("new/[...slug]/page.tsx").covers("new/[...slug]/page.tsx")


def matches(steps, names):
    if not steps:
        return not names
    if steps[0] == "**":
        return any(matches(steps[1:], names[skipped:]) for skipped in range(len(names) + 1))
    return bool(names) and fnmatchcase(names[0], steps[0]) and matches(steps[1:], names[1:])


def words(letters, longest):
    return [each for size in range(1, longest + 1) for each in product(letters, repeat=size)]


def random_name(rng):
    atoms = rng.choices(["a", "b", "*", "*", "?", "[ab]", "[!a]", "[b-c]"], k=rng.randint(1, 3))
    return re.sub(r"\*+", "*", "".join(atoms))


def random_steps(rng):
    folders = rng.choices(["a", "b", "*", "[!a]", "**", "**"], k=rng.randint(0, 2))
    return "/".join([*folders, rng.choice(["a", "b", "*"])])


@pytest.mark.parametrize(
    ("draw", "paths"),
    [
        (random_name, ["".join(word) for word in words("abc", 5)]),
        (random_steps, ["/".join(word) for word in words("abc", 5)]),
    ],
)
def test_overlap_agrees_with_trying_every_path(draw, paths):
    rng = random.Random(4)
    globs = sorted({draw(rng) for _ in range(150)})
    matched = {g: {p for p in paths if matches(g.split("/"), p.split("/"))} for g in globs}
    for glob in globs:
        assert {path for path in paths if re.fullmatch(to_regex(glob), path)} == matched[glob]
    verdicts = {(one, other): overlap(one, other) for one, other in product(globs, globs)}
    assert verdicts == {(a, b): bool(matched[a] & matched[b]) for a, b in verdicts}
    assert set(verdicts.values()) == {True, False}
    for _ in range(60):
        ours, theirs = rng.sample(globs, 12), rng.sample(globs, 2)
        assert overlapping(ours, theirs) == {a for a in ours for b in theirs if verdicts[a, b]}
