"""Measures the tests: how many small faults in the deciding code do the quick ones notice?

Cosmic Ray makes the mutants. Its own runner starts every test afresh for each, which would take
hours. Here pytest starts once, and each mutant meets only the tests that run its line, quickest
first, in a forked process. No file is changed, so only tests that call the code in-process count.
"""

from __future__ import annotations

import argparse
import gc
import os
import random
import resource
import signal
import sys
import time
import tomllib
from collections import defaultdict
from collections.abc import Iterator
from functools import cache
from importlib import import_module
from multiprocessing import RawValue
from pathlib import Path
from types import CodeType
from typing import Any, NamedTuple

import pytest
from _pytest.runner import runtestprotocol
from cosmic_ray.ast import ast_nodes, get_ast
from cosmic_ray.mutating import mutate_code
from cosmic_ray.plugins import get_operator, operator_names

PARTS = tomllib.loads(Path(__file__).with_suffix(".toml").read_text("utf-8"))
TARGET = 0.9
# A mutant that loops for ever, or fills the memory, is stopped and counts as killed.
_CPU_SECONDS_PER_TEST, _MOST_BYTES = 3, 2**31


class Mutant(NamedTuple):
    path: str
    line: int
    operator: str
    occurrence: int

    def source(self) -> str:
        original = Path(self.path).read_text("utf-8")
        return mutate_code(original, get_operator(self.operator)(), self.occurrence)

    def describe(self) -> str:
        line = self.source().splitlines()[self.line - 1].strip()
        return f"{self.path}:{self.line}: {line}  [{self.operator.removeprefix('core/')}]"


def mutants_of(path: str) -> Iterator[Mutant]:
    """Every mutant of the file, but for those of type annotations, which never run."""
    nodes = list(ast_nodes(get_ast(Path(path).read_text("utf-8"))))
    for name in sorted(operator_names()):
        if get_operator(name).arguments():
            continue
        operator = get_operator(name)()
        places = ((node, start) for node in nodes for start, _ in operator.mutation_positions(node))
        for occurrence, (node, (line, _)) in enumerate(places):
            if not _is_in_annotation(node):
                yield Mutant(path, line, name, occurrence)


def _is_in_annotation(node: Any) -> bool:
    while node.parent:
        before = node.get_previous_sibling()
        if before == "->" or (before == ":" and node.parent.type in ("annassign", "tfpdef")):
            return True
        node = node.parent
    return False


def shuffled_mutants(paths: list[str]) -> list[Mutant]:
    """In a seeded order, so that the first few are a random sample that can be drawn again."""
    mutants = [mutant for path in paths for mutant in mutants_of(path)]
    random.Random(0).shuffle(mutants)
    return mutants


class Hunt:
    """A pytest plugin that runs the collected tests against each mutant."""

    def __init__(self, mutants: list[Mutant]) -> None:
        self.mutants = mutants
        self.survivors: list[Mutant] = []
        self.malformed = 0
        self._paths = {os.path.abspath(mutant.path): mutant.path for mutant in mutants}
        self._tests_by_line: dict[tuple[str, int], set[pytest.Item]] = defaultdict(set)

    def pytest_runtestloop(self, session: pytest.Session) -> bool:
        if session.testsfailed:
            pytest.exit("the tests cannot be collected")
        tests = sorted(session.items, key=self._trace)
        gc.freeze()
        for mutant in self.mutants:
            try:
                code = compile(mutant.source(), mutant.path, "exec")
            except SyntaxError:
                self.malformed += 1
                continue
            covering = self._tests_of(mutant.path, mutant.line, tests)
            if killer := _first_to_fail(mutant.path, code, covering):
                _require_pass_unchanged(mutant.path, killer)
            else:
                self.survivors.append(mutant)
                print(f"survived: {mutant.describe()}", flush=True)
        return True

    def _tests_of(self, path: str, line: int, tests: list[pytest.Item]) -> list[pytest.Item]:
        """Those that run the line. A line that none runs may be a constant, so it gets them all."""
        covering = self._tests_by_line[path, line]
        return [test for test in tests if test in covering] or tests

    def _trace(self, test: pytest.Item) -> float:
        """Notes the lines that the test runs, and gives the seconds that it took."""

        def note(frame: Any, *_: Any) -> Any:
            path = self._paths.get(frame.f_code.co_filename)
            if path:
                self._tests_by_line[path, frame.f_lineno].add(test)
            return note if path else None

        for path in self._paths.values():
            import_module(_module_name(path))
        start = time.perf_counter()
        sys.settrace(note)
        has_passed = _passes(test)
        sys.settrace(None)
        if not has_passed:
            pytest.exit(f"{test.nodeid} fails without any mutant")
        return time.perf_counter() - start


def _passes(test: pytest.Item) -> bool:
    return not any(report.failed for report in runtestprotocol(test, log=False))


@cache
def _require_pass_unchanged(path: str, test: pytest.Item) -> None:
    """Otherwise a test that fails just for being run here would seem to kill every mutant."""
    if _first_to_fail(path, compile(Path(path).read_bytes(), path, "exec"), [test]):
        pytest.exit(f"{test.nodeid} fails once {path} is loaded again, unchanged")


def _first_to_fail(path: str, code: CodeType, tests: list[pytest.Item]) -> pytest.Item | None:
    """Runs the tests in a process where the file's module holds this code."""
    passed = RawValue("i", 0)
    if child := os.fork():
        return tests[passed.value] if os.waitpid(child, 0)[1] else None
    try:
        resource.setrlimit(resource.RLIMIT_AS, (_MOST_BYTES, _MOST_BYTES))
        # Wording a failure takes longer than most of the tests do.
        pytest.Function.repr_failure = lambda *_: "failed"
        _load(path, code)
        for test in tests:
            signal.setitimer(signal.ITIMER_PROF, _CPU_SECONDS_PER_TEST)
            if not _passes(test):
                os._exit(1)
            passed.value += 1
        os._exit(0)
    finally:
        os._exit(1)


def _load(path: str, code: CodeType) -> None:
    """Runs the code as the file's module, and updates the names that others imported from it."""
    names = vars(sys.modules[_module_name(path)])
    before = dict(names)
    exec(code, names)
    replaced = {name: old for name, old in before.items() if names[name] is not old}
    for module_name, module in list(sys.modules.items()):
        if module_name.startswith(("repotector.", "tests.")):
            for name, old in replaced.items():
                if name in vars(module) and vars(module)[name] is old:
                    setattr(module, name, names[name])


def _module_name(path: str) -> str:
    return path.removesuffix(".py").replace("/", ".")


def main() -> None:
    parser = argparse.ArgumentParser("python -m benchmarks.mutants", description=__doc__)
    parser.add_argument("part", choices=PARTS)
    parser.add_argument("--sample", type=int, metavar="N", help="try a seeded random sample")
    options = parser.parse_args()
    part = PARTS[options.part]
    every_mutant = shuffled_mutants(part["code"])
    hunt = Hunt(every_mutant[: options.sample])
    arguments = ["-qq", "--capture=no", "-Wignore::SyntaxWarning", *part["tests"]]
    if status := pytest.main(arguments, plugins=[hunt]):
        sys.exit(status)
    tried = len(hunt.mutants) - hunt.malformed
    killed = tried - len(hunt.survivors)
    print(f"{options.part}: killed {killed} of {tried} tried ({killed / tried:.0%})", end="")
    print(f", of {len(every_mutant)} mutants; {hunt.malformed} left out for not compiling")
    sys.exit(killed < TARGET * tried)


if __name__ == "__main__":
    main()
