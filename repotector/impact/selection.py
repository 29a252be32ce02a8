"""The tests worth running, best first."""

from __future__ import annotations

import re
from collections import defaultdict
from collections.abc import Collection, Iterable, Mapping
from math import log, sqrt
from typing import NamedTuple

from repotector.base.paths import folder_of
from repotector.impact.suite import Suite
from repotector.languages.testing import OWN_TEST, may_test_itself
from repotector.symbols.changed_users import User
from repotector.symbols.code import Code

_FAR = 1_000_000
_NAMESAKE_STEPS, _NEIGHBOUR_STEPS, _MOST_COMPARED = 3, 6, 20
# A word of a name says less than the folder in which the change lies.
_NAME_WEIGHT = 0.5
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
    """The files that request a route which runs the change."""
    loading: Collection[str]
    """The files that count whatever they use."""
    distances: Mapping[str, int]
    self_testing: Collection[str]
    nearby: Collection[str]
    """The code, not tests, that uses the change or may do so."""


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
    traced = set(calling).difference(evidence.untraced)
    reasons = (
        (suite.runnable(evidence.edited), "changed"),
        (using, "uses {}"),
        (suite.runnable(evidence.requesting), "requests its route"),
        (namesakes, "named after it"),
        (traced, "reaches it"),
        (evidence.self_testing, "holds tests of its own"),
        (calling, "loads it"),
        (loading, "imports it"),
        (in_scope, "under a conftest.py that depends on it"),
    )
    tests: dict[str, Test] = {}
    for paths, why in reasons:
        tests |= {p: Test(p, why.format(used.get(p))) for p in paths if p not in tests}
    edited, kinship = set(evidence.edited), _kinship(evidence, tests)
    neighbours = _beside(evidence.homes, traced)

    def rank(path: str) -> tuple[object, ...]:
        steps = 1 if path in using else calling.get(path, _FAR + distances.get(path, _FAR))
        if path in namesakes and (path in traced or not (traced and evidence.names)):
            steps = min(steps, _NAMESAKE_STEPS)
        elif path in neighbours:
            steps = min(steps, _NEIGHBOUR_STEPS)
        nearness = steps - kinship.get(path, 0), distances.get(path, _FAR)
        return path not in edited, path not in using, nearness, path

    return [tests[path] for path in sorted(tests, key=rank)]


def _beside(homes: Collection[str], tests: Collection[str]) -> set[str]:
    """The tests within the folder of a change, if it is a small part with tests of its own."""
    folders = {f"{folder_of(path)}/" for path in list(homes)[:_MOST_COMPARED]}
    groups = ([test for test in tests if test.startswith(folder)] for folder in folders)
    return {test for group in groups if len(group) <= _MOST_NAMESAKES for test in group}


def _kinship(evidence: Evidence, tests: Collection[str]) -> dict[str, float]:
    """How many steps nearer each test counts for sharing rare words with the changed code.

    The paths of the code that uses the change count too, each the less the more there are.
    """
    weights: dict[str, float] = {}
    nearby = list(dict.fromkeys(evidence.nearby))[:_MOST_COMPARED]
    for path in nearby:
        weights |= dict.fromkeys(_words(path), _NAME_WEIGHT / sqrt(len(nearby) + 1))
    for name in (*list(evidence.homes)[:_MOST_COMPARED], *list(evidence.names)[:_MOST_COMPARED]):
        weights |= dict.fromkeys(_words(name), _NAME_WEIGHT)
    for path in list(evidence.homes)[:_MOST_COMPARED]:
        weights |= dict.fromkeys(_words(path.rpartition("/")[0].rpartition("/")[2]), 1)
    bearers = defaultdict(list)
    for test in tests:
        for word in weights.keys() & _words(test):
            bearers[word].append(test)
    kinship: defaultdict[str, float] = defaultdict(float)
    for word, bearing in sorted(bearers.items()):
        for test in bearing:
            kinship[test] += weights[word] * log(len(tests) / len(bearing))
    return kinship


def _words(name: str) -> set[str]:
    return {word.lower().removesuffix("s") for word in re.findall("[A-Z]?[a-z]{2,}", name)}


def with_own_tests(code: Code, paths: Iterable[str]) -> list[str]:
    """The files among `paths` that hold their own tests."""
    likely = code.spelling(list(filter(may_test_itself, paths)), "test")
    return [path for path in likely if re.search(OWN_TEST, code.text(path))]


def _named_for(names: Iterable[str], tests: Collection[str]) -> set[str]:
    words = {_letters(name.rpartition(".")[2]) for name in names}
    telling = {word for word in words if len(word) >= _SHORTEST_TELLING_NAME}
    titles = [(test, _letters(test)) for test in tests] if telling else []
    groups = ([test for test, title in titles if word in title] for word in telling)
    return {test for group in groups if len(group) <= _MOST_NAMESAKES for test in group}


def _letters(name: str) -> str:
    return name.lower().replace("_", "").replace("-", "")
