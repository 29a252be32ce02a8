"""Prints, for random public definitions of a package, the files in which jedi finds a reference.

    python jedi_references.py REPOSITORY PACKAGE COUNT SEED

Jedi's own search of a project gives up after 30 files. So each expression that spells the name, in
every file, is followed to its definition instead. An alias is found at the import that makes it.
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


def public_names(file: Path) -> Iterator[str]:
    for node in ast.parse(file.read_bytes()).body:
        targets = node.targets if isinstance(node, ast.Assign) else []
        names = [getattr(node, "name", ""), *(getattr(each, "id", "") for each in targets)]
        yield from (name for name in names if name and not name.startswith("_"))


def places(tree: ast.AST, names: set[str]) -> set[tuple[int, int]]:
    """The first place of each import and each distinct expression that ends in one of the names."""
    found: dict[str, tuple[int, int]] = {}
    for node in ast.walk(tree):
        if isinstance(node, ast.Name) and node.id in names:
            found.setdefault(node.id, (node.lineno, node.col_offset))
        elif isinstance(node, ast.Attribute) and node.attr in names:
            found.setdefault(
                ast.unparse(node), (node.end_lineno, node.end_col_offset - len(node.attr))
            )
        elif isinstance(node, ast.alias) and node.name in names:
            found[f"{node.lineno} {node.name}"] = node.lineno, node.col_offset
    return set(found.values())


def main(root: Path, package: str, count: int, seed: int) -> None:
    # Jedi ships stubs of Django, which would stand in for the very code under study.
    jedi.inference.gradual.typeshed.DJANGO_INIT_PATH = Path("absent")
    # Jedi fails once its parser drops a file that is still in use.
    parso.cache._CACHED_SIZE_TRIGGER = sys.maxsize
    defined = {
        (file, name) for file in (root / package).rglob("*.py") for name in public_names(file)
    }
    sample = random.Random(seed).sample(sorted(defined), count)
    names, users, files = {name for _, name in sample}, defaultdict(set), []
    project = jedi.Project(root, added_sys_path=[str(root / "tests")])
    for file in sorted(root.rglob("*.py")):
        try:
            source = file.read_text(encoding="utf-8")
            tree = ast.parse(source)
        except (SyntaxError, ValueError):
            continue
        files.append(str(file.relative_to(root)))
        script, lines = None, source.encode().split(b"\n")
        for line, offset in places(tree, names):
            script = script or jedi.Script(source, path=file, project=project)
            column = len(lines[line - 1][:offset].decode())
            for found in script.goto(line, column, follow_imports=True):
                if found.parent() and found.parent().type == "module":
                    users[found.module_path, found.name].add(files[-1])
    symbols = [
        {"path": str(file.relative_to(root)), "name": name, "users": sorted(users[file, name])}
        for file, name in sample
    ]
    print(json.dumps({"files": files, "symbols": symbols}))


if __name__ == "__main__":
    main(Path(sys.argv[1]).resolve(), sys.argv[2], int(sys.argv[3]), int(sys.argv[4]))
