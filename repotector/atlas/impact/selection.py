"""The tests worth running, best first."""

from __future__ import annotations

from collections.abc import Collection, Iterable, Mapping
from typing import NamedTuple

from repotector.atlas.impact.suite import Suite
from repotector.atlas.impact.users import User

_FAR = 1_000_000


class Test(NamedTuple):
    path: str
    why: str


def ranked_tests(
    suite: Suite,
    edited: Collection[str],
    changed: Collection[str],
    users: Iterable[User],
    calling: Mapping[str, int],
    loading: Collection[str],
    distances: Mapping[str, int],
) -> list[Test]:
    """`calling` tests reach a changed definition; `loading` files count whatever they use."""
    used = {user.path: user.of.symbol.name for user in reversed(list(users))}
    namesakes = set().union(*map(suite.named_after, changed))
    users_chosen = [path for path in used if path in calling or path in loading]
    reasons = (
        (suite.runnable(edited), "changed"),
        (namesakes.intersection(users_chosen), "uses {}"),
        (suite.runnable(users_chosen), "uses {}"),
        (namesakes, "named after it"),
        (calling, "reaches it"),
        (suite.runnable(loading), "imports it"),
        (suite.in_scope_of(loading), "under a conftest.py that depends on it"),
    )
    tests: dict[str, Test] = {}
    for paths, why in reasons:
        for path in sorted(paths, key=lambda p: (calling.get(p, _FAR), distances.get(p, _FAR), p)):
            if path not in tests:
                tests[path] = Test(path, why.format(used.get(path)))
    return list(tests.values())
