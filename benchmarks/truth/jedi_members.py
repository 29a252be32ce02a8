"""Prints, for random methods and fields of a package, the lines on which jedi finds each used.

    python jedi_members.py REPOSITORY PACKAGE COUNT SEED

Every `something.name` in the repository is followed to its definition. Those that jedi cannot
follow are left out of `judged`, since nothing is known of them.
"""

from __future__ import annotations

import ast
import json
import random
import sys
from collections import defaultdict
from collections.abc import Iterator
from pathlib import Path

import jedi
import parso.cache


def members(tree: ast.Module) -> Iterator[tuple[str, str, int]]:
    """The class, name and line of each method, and of each field wherever it is assigned."""
    for owner in (node for node in tree.body if isinstance(node, ast.ClassDef)):
        for node in owner.body:
            if isinstance(node, ast.FunctionDef | ast.AsyncFunctionDef):
                yield owner.name, node.name, node.lineno
            for target in (*getattr(node, "targets", ()), getattr(node, "target", None)):
                if isinstance(target, ast.Name):
                    yield owner.name, target.id, target.lineno
        for node in ast.walk(owner):
            is_assigned = isinstance(node, ast.Attribute) and isinstance(node.ctx, ast.Store)
            if is_assigned and getattr(node.value, "id", "") == "self":
                yield owner.name, node.attr, node.lineno


def main(root: Path, package: str, count: int, seed: int) -> None:
    # A compiler does not guess a parameter's type from its callers.
    jedi.settings.dynamic_params = False
    # Jedi fails once its parser drops a file that is still in use.
    parso.cache._CACHED_SIZE_TRIGGER = sys.maxsize
    trees = {file: ast.parse(file.read_bytes()) for file in sorted(root.rglob("*.py"))}
    defined = {
        (file, line, name): (str(file.relative_to(root)), f"{owner}.{name}")
        for file, tree in trees.items()
        if file.is_relative_to(root / package) and "tests" not in file.relative_to(root).parts
        for owner, name, line in members(tree)
        if not name.startswith("__")
    }
    sample = random.Random(seed).sample(sorted(set(defined.values())), count)
    names = {name.partition(".")[2] for _, name in sample}
    users, judged = defaultdict(set), defaultdict(set)
    project = jedi.Project(root, added_sys_path=[str((root / package).parent)])
    for file, tree in trees.items():
        script, lines = None, file.read_bytes().split(b"\n")
        for node in ast.walk(tree):
            is_read = isinstance(node, ast.Attribute) and isinstance(node.ctx, ast.Load)
            if is_read and node.attr in names:
                script = script or jedi.Script(path=file, project=project)
                line, place = node.end_lineno, f"{file.relative_to(root)}:{node.end_lineno}"
                column = len(lines[line - 1][: node.end_col_offset].decode()) - 1
                for found in script.goto(line, column):
                    judged[node.attr].add(place)
                    users[defined.get((found.module_path, found.line, found.name))].add(place)
    symbols = [
        {"path": path, "name": name, "users": sorted(users[path, name])} for path, name in sample
    ]
    print(
        json.dumps({"judged": {name: sorted(judged[name]) for name in names}, "symbols": symbols})
    )


if __name__ == "__main__":
    main(Path(sys.argv[1]).resolve(), sys.argv[2], int(sys.argv[3]), int(sys.argv[4]))
