"""Turns a check into one that runs only the tests that failed.

That is a guess about the project's command. So a narrowed check is trusted only after it has
shown the same failures on the tree where the whole one failed.
"""

from __future__ import annotations

import re
import shlex
from collections.abc import Sequence

from repotector.checks.failures import Failure
from repotector.checks.project_check import ProjectCheck

# What pytest and unittest exit with when a tree has none of the tests.
NO_TESTS_STATUS = 5
_MOST_TESTS = 200
_ARGUMENTS = r"(?: [^&|;<>#\n]*)?$"
_UNITTEST = re.compile(rf"(?:-m unittest|manage\.py test|runtests\.py){_ARGUMENTS}")
_JAVASCRIPT = re.compile(rf"\b(?:jest|vitest|(npm|pnpm|yarn)(?: run)? test\S*){_ARGUMENTS}")


def narrowed(check: ProjectCheck, failures: Sequence[Failure]) -> ProjectCheck | None:
    """The check for just these tests, or None if their runner cannot be told which to run."""
    runners = {failure.runner for failure in failures}
    narrow = _NARROWERS.get(runners.pop()) if len(runners) == 1 else None
    command = narrow(check.run.strip(), failures) if narrow and len(failures) <= _MOST_TESTS else ""
    return check._replace(run=command) if command else None


def _pytest(command: str, failures: Sequence[Failure]) -> str:
    """The options go in a variable, which reaches pytest through make, uv or a script."""
    files = sorted({failure.path.rpartition("/")[2] for failure in failures})
    names = sorted({failure.name.partition("[")[0].rpartition("::")[2] for failure in failures})
    options = ["-o", f"python_files={shlex.join(files)}"]
    if all(name.isidentifier() for name in names):
        options += ["-k", " or ".join(names)]
    return _with_variable("PYTEST_ADDOPTS", shlex.join(options), command)


def _unittest(command: str, failures: Sequence[Failure]) -> str:
    names = sorted({failure.name.partition(" ")[0] for failure in failures})
    options = shlex.join(word for name in names for word in ("-k", name))
    return f"{command} {options}" if _UNITTEST.search(command) else ""


def _javascript(command: str, failures: Sequence[Failure]) -> str:
    found = _JAVASCRIPT.search(command)
    if not found:
        return ""
    dashes = ["--"] if found[1] == "npm" and " -- " not in found[0] else []
    files = sorted({failure.path for failure in failures})
    return f"{command} {shlex.join([*dashes, *files, '--passWithNoTests'])}"


def _go(command: str, failures: Sequence[Failure]) -> str:
    names = (failure.name.partition("/")[0] for failure in failures)
    tests = sorted({name for name in names if re.fullmatch(r"(?:Test|Example|Fuzz)\w*", name)})
    return _with_variable("GOFLAGS", f"-run=^({'|'.join(tests)})$", command) if tests else ""


def _with_variable(name: str, addition: str, command: str) -> str:
    return f'export {name}="${{{name}:-}} "{shlex.quote(addition)}\n{command}'


_NARROWERS = {
    "pytest": _pytest,
    "unittest": _unittest,
    "jest": _javascript,
    "vitest": _javascript,
    "go": _go,
}
