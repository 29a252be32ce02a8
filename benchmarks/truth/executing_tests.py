"""Prints, for each function of a Python project, the test files that execute it.

pytest --cov=PACKAGE --cov-context=test
python executing_tests.py REPOSITORY COVERAGE_FILE
"""

from __future__ import annotations

import ast
import json
import sys
from collections.abc import Iterator
from functools import cache
from pathlib import Path

from coverage import CoverageData


def functions(parent: ast.Module | ast.ClassDef, prefix: str = "") -> Iterator[tuple[str, range]]:
    for node in parent.body:
        if isinstance(node, ast.ClassDef):
            yield from functions(node, f"{prefix}{node.name}.")
        elif isinstance(node, ast.FunctionDef | ast.AsyncFunctionDef):
            first = max(node.body[0].lineno, node.lineno + 1)
            yield prefix + node.name, range(first, node.end_lineno + 1)


def main(root: Path, coverage_file: str) -> None:
    @cache
    def test_file(context: str) -> str:
        """Pytest names a test from its own root, which may be a folder of ours."""
        name = context.partition("::")[0]
        return name if (root / name).exists() else str(next(root.rglob(name)).relative_to(root))

    data = CoverageData(coverage_file)
    data.read()
    symbols = []
    for file in sorted(map(Path, data.measured_files())):
        path = file.relative_to(root)
        if "tests" in path.parts or path.name == "conftest.py":
            continue
        contexts = data.contexts_by_lineno(str(file))
        for name, lines in functions(ast.parse(file.read_bytes())):
            tests = {test_file(each) for line in lines for each in contexts.get(line, ()) if each}
            if tests:
                symbols.append(
                    {"path": str(path), "name": name, "line": lines[-1], "tests": sorted(tests)}
                )
    suite = sorted({test_file(each) for each in data.measured_contexts() if each})
    print(json.dumps({"suite": suite, "symbols": symbols}))


if __name__ == "__main__":
    main(Path(sys.argv[1]).resolve(), sys.argv[2])
