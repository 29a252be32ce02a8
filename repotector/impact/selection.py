"""The tests worth running, best first."""

from __future__ import annotations

import re
from collections.abc import Collection, Iterable, Mapping
from typing import NamedTuple

from repotector.impact.suite import Suite
from repotector.symbols.by_name.code import Code
from repotector.symbols.by_name.users import User

_FAR = 1_000_000
# A shorter name is found in too many paths by chance, as is one that many tests bear.
_SHORTEST_TELLING_NAME, _MOST_NAMESAKES = 5, 10


class Test(NamedTuple):
    path: str
    why: str


class Evidence(NamedTuple):
    edited: Collection[str]
    homes: Collection[str]
    """The files that hold the change."""
    names: Collection[str]
    """Those of the changed definitions."""
    users: list[User]
    calling: Mapping[str, int]
    """The tests that can run a changed definition, each with the steps that this takes."""
    untraced: Collection[str]
    requesting: Collection[str]
    """The files that spell the path of a changed route."""
    loading: Collection[str]
    """The files that count whatever they use."""
    distances: Mapping[str, int]
    self_testing: Collection[str]


def ranked_tests(suite: Suite, evidence: Evidence) -> list[Test]:
    calling, distances = evidence.calling, evidence.distances
    loading, in_scope = suite.runnable(evidence.loading), suite.in_scope_of(evidence.loading)
    if evidence.names and not (calling or loading or in_scope):
        # Finding none may only mean that a call was made in a way that we cannot follow.
        loading, in_scope = suite.runnable(distances), suite.in_scope_of(distances)
    used = {user.path: user.of.symbol.name for user in reversed(evidence.users)}
    using = {path for path in used if path in calling or path in loading}
    stems = (path.rpartition("/")[2].partition(".")[0] for path in evidence.homes)
    namesakes = _named_for(evidence.names or stems, (*calling, *loading))
    namesakes.update(*map(suite.named_after, evidence.homes))
    reasons = (
        (suite.runnable(evidence.edited), "changed"),
        (using & namesakes, "uses {}"),
        (using, "uses {}"),
        (namesakes, "named after it"),
        (suite.runnable(evidence.requesting), "requests its route"),
        (set(calling).difference(evidence.untraced), "reaches it"),
        (evidence.self_testing, "holds tests of its own"),
        (calling, "loads it"),
        (loading, "imports it"),
        (in_scope, "under a conftest.py that depends on it"),
    )
    tests: dict[str, Test] = {}
    for paths, why in reasons:
        rows = ((calling.get(p, _FAR), distances.get(p, _FAR), p) for p in paths if p not in tests)
        tests |= {path: Test(path, why.format(used.get(path))) for _, _, path in sorted(rows)}
    return list(tests.values())


def with_own_tests(code: Code, paths: Iterable[str]) -> list[str]:
    """Rust keeps unit tests in the file that they test."""
    likely = code.spelling([path for path in paths if path.endswith(".rs")], "test")
    return [path for path in likely if re.search(r"(?m)^\s*#\[(\w+::)*test\b", code.text(path))]


def _named_for(names: Iterable[str], tests: Collection[str]) -> set[str]:
    words = {_letters(name.rpartition(".")[2]) for name in names}
    telling = {word for word in words if len(word) >= _SHORTEST_TELLING_NAME}
    titles = [(test, _letters(test)) for test in tests] if telling else []
    groups = ([test for test, title in titles if word in title] for word in telling)
    return {test for group in groups if len(group) <= _MOST_NAMESAKES for test in group}


def _letters(name: str) -> str:
    return name.lower().replace("_", "").replace("-", "")
