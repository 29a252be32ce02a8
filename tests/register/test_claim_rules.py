"""Who is granted which paths, and who is known to have changed them."""

import itertools
import json
from contextlib import closing

import pytest

from repotector.git.location import Location
from repotector.intent.zones import Zone
from repotector.register.backend import UnreachableError
from repotector.register.claims import ANY_CONTENT, Claim, _may_cover, clashing
from repotector.register.opening import open_register
from repotector.register.visits import Visit
from tests.support.globs import zones_overlap

NAMES = [
    *(".", "src", "src/", "src/a.py", "src/ab.py", "src/*.py", "src/a*", "src/deep/**", "*.py"),
    *("Src/a.py", "docs/é.md", "docs/éa*", "docs/*.md", "{src,docs}/a.py", "{docs,src}/b.py"),
    *("src/{a,b}.py", "s{a,r}c/a.py", 'say "a".py', "a", "ab/c", "docs/a.py", "z/y/x/*.py"),
]


@pytest.fixture
def zone(tmp_path):
    return lambda name: Zone.parse(name, str(tmp_path))


@pytest.fixture
def register(tmp_path):
    """Its clock ticks at each reading, so that no two claims are of the same age."""
    git_dir = tmp_path / ".git"
    git_dir.mkdir()
    with closing(open_register(Location(str(tmp_path), str(git_dir), str(git_dir)))) as register:
        register.backend.now = itertools.count(1000).__next__
        yield register


@pytest.fixture
def claims(register):
    return register.claims


@pytest.fixture
def visits(register, tmp_path):
    names = ("ada", "bo", "cy")
    entering = (Visit(name, who=name, worktree=str(tmp_path), lease=10**6) for name in names)
    return [register.visits.enter(visit, {}, {}) for visit in entering]


def shown(claims):
    return [f"{claim.visit.who} {claim.zone.name}{' softly' * claim.soft}" for claim in claims]


def last_event(register):
    (event,) = register.events.latest(1)
    return event.kind, event.data


def test_a_request_is_granted_whole_or_not_at_all(register, claims, visits, zone):
    ada, bo, cy = visits
    assert claims.request(ada, [zone("a.py"), zone("b.py")], "tax") == []
    granted = {"who": "ada", "paths": ["a.py", "b.py"], "reason": "tax"}
    assert last_event(register) == ("claim", granted)
    assert claims.request(cy, [zone("c.py")], "") == []
    in_the_way = claims.request(bo, [zone("free.py"), zone("[!b].py")], "")
    assert shown(in_the_way) == ["ada a.py", "cy c.py"]
    assert last_event(register)[1]["heldBy"] == ["ada", "cy"]
    assert claims.of(bo) == []


def test_a_visit_is_not_in_its_own_way_and_holds_each_zone_once(claims, visits, zone):
    ada = visits[0]
    claims.request(ada, [zone("src")], "first")
    assert claims.request(ada, [zone("src"), zone("a.py")], "second") == []
    assert [(each.zone.name, each.reason) for each in claims.of(ada)] == [
        ("src", "first"),
        ("a.py", "second"),
    ]


def test_a_lease_from_another_clone_refuses_and_a_soft_claim_does_not(claims, visits, zone):
    ada, bo, _ = visits
    lease = Claim(Visit("far", who="far"), zone("src"), "", 0)
    assert claims.request(ada, [zone("src/a.py")], "", [lease]) == [lease]
    claims.touch(bo, ["src/a.py"])
    assert claims.request(ada, [zone("src/a.py")], "") == []


def test_the_local_copy_of_a_teams_register_grants_nothing(register, visits, zone):
    register.backend.is_copy = True
    with pytest.raises(UnreachableError):
        register.claims.request(visits[0], [zone("src")], "")


def test_a_release_frees_the_paths_and_keeps_the_record(register, claims, visits, zone):
    ada, bo, _ = visits
    claims.request(ada, [zone("src")], "")
    claims.touch(ada, ["a.py"])
    assert claims.release(ada) == ["src"]
    assert last_event(register) == ("release", {"who": "ada", "paths": ["src"]})
    assert claims.of(ada) == claims.softly_held(ada) == []
    assert shown(claims.of(ada, released_too=True)) == ["ada src"]
    assert claims.touched(ada) == {"a.py": ANY_CONTENT}
    assert claims.request(bo, [zone("src")], "") == []
    assert claims.release(ada) == []
    assert last_event(register)[0] == "claim"


def test_an_edit_claims_a_file_softly_until_it_is_settled(claims, visits):
    ada, bo, _ = visits
    claims.touch(ada, ["b.py", "a.py"])
    claims.touch(bo, ["a.py"])
    first = claims.edited_by([ada])
    assert shown(first) == ["ada a.py softly", "ada b.py softly"]
    claims.touch(ada, ["a.py"])
    assert claims.edited_by([ada]) == first
    assert shown(claims.edited_by(visits, "b.py")) == ["ada b.py softly"]
    claims.settle(ada, {"a.py": "blob"})
    assert claims.softly_held(ada) == ["b.py"]
    assert claims.touched(ada) == {"a.py": "blob", "b.py": ANY_CONTENT}


def test_each_holder_of_a_file_is_named_once_by_its_oldest_explicit_claim(claims, visits, zone):
    ada, bo, cy = visits
    for name in ("src", "src/*.py"):
        claims.request(bo, [zone(name)], "")
    claims.request(cy, [zone("docs")], "")
    for visit in (bo, ada):
        claims.touch(visit, ["src/a.py"])
    assert shown(claims.holders("src/a.py")) == ["ada src/a.py softly", "bo src"]
    assert shown(claims.held_by([ada, cy])) == ["cy docs"]


def test_an_editor_is_told_of_every_soft_claim_but_its_own(claims, visits):
    for visit in visits:
        claims.touch(visit, ["a.py"])
    for editor in visits:
        holders = claims.holders("a.py", editor.id)
        assert {claim.visit.who for claim in holders} == {"ada", "bo", "cy"} - {editor.who}


def test_the_quick_search_for_a_files_claims_misses_none(claims, visits, zone):
    claims.request(visits[0], list(map(zone, NAMES)), "")
    held = claims.held_by(visits)
    assert len(held) == len(NAMES)
    paths = ("src/a.py", "src/b.py", "src/deep/c", "Src/a.py", "docs/é.md", 'say "a".py', "a")
    for path in (*paths, "ab/c/d", "z/y/x/w.py"):
        assert claims.held_by(visits, path) == [each for each in held if each.zone.covers(path)]


@pytest.mark.parametrize("ignores_case", [False, True])
def test_the_quick_search_for_clashes_agrees_with_comparing_every_pair(zone, ignores_case):
    zones = [zone(name)._replace(ignores_case=ignores_case) for name in [*NAMES, "docs/É.md"]]
    held = [Claim(Visit("ada"), each, "", 0) for each in zones]
    for asked in [*([each] for each in zones), zones[3:5], zones[9:12]]:
        expected = [claim for claim in held if any(zones_overlap(claim.zone, it) for it in asked)]
        assert clashing(held, asked) == expected


@pytest.mark.parametrize(
    ("reason", "mission", "purpose"),
    [("reason", {"goal": "goal"}, "reason"), ("", {"goal": "goal"}, "goal"), ("", None, "visit")],
)
def test_a_claim_without_a_reason_shows_what_its_visit_is_for(zone, reason, mission, purpose):
    visit = Visit("ada", purpose="visit", mission=mission)
    assert Claim(visit, zone("src"), reason, 0).purpose == purpose


@pytest.mark.parametrize(
    ("name", "near", "far"),
    [
        ("src", "src/a.py", "docs/a.py"),
        ("src/", "src", "docs/a.py"),
        ("(shop)/", "(shop)/a.py", "docs/a.py"),
        ("src/a.py", "SRC/a.py", "src/b.py"),
        ("src/a.py:total", "src/a.py", "src/b.py"),
        ("src/deep/a*.py", "src/deep/b.py", "src/b.py"),
        ("src/{a,b}.py", "src/c.py", "docs/a.py"),
    ],
)
def test_a_hook_need_not_parse_a_claim_that_starts_elsewhere(zone, name, near, far):
    stored = json.dumps(zone(name))
    assert _may_cover(stored, near)
    assert not _may_cover(stored, far)


def test_freeing_one_claim_frees_the_files_edited_under_it_and_nothing_else(claims, visits, zone):
    ada, bo, _ = visits
    claims.request(ada, [zone("docs"), zone("src")], "")
    for visit in (ada, bo):
        claims.touch(visit, ["docs/a.md", "src/a.py", "src/b.py"])
    claims.drop_named(bo, ["src"])
    claims.drop_named(ada, ["src"])
    assert shown(claims.of(ada)) == ["ada docs"]
    assert claims.softly_held(ada) == ["docs/a.md"]
    assert claims.softly_held(bo) == ["docs/a.md", "src/a.py", "src/b.py"]
