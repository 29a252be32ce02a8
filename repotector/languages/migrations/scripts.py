"""Reads what a Django or Alembic migration says about its place in the order. It is never run."""

from __future__ import annotations

import ast
import warnings
from collections.abc import Iterator
from typing import Any, NamedTuple

DJANGO, ALEMBIC = "django", "alembic"

Reference = tuple[str, str, int]
"""The label of an app (empty for Alembic, or if it is computed), a migration's name, and a line."""


class Script(NamedTuple):
    tool: str
    is_exact: bool = False
    """False if code computes its parents, or if it does not parse. It may then have more."""
    parents: tuple[Reference, ...] = ()
    revision: str = ""
    labels: tuple[str, ...] = ()
    """Alembic's `branch_labels`."""
    needs: tuple[Reference, ...] = ()
    """Alembic's `depends_on`, which does not end a branch."""
    replaces: tuple[Reference, ...] = ()
    run_before: tuple[Reference, ...] = ()


def stored_script(source: bytes | None, variant: str) -> tuple[Any, ...]:
    """The fields of a `Script`, for the cache. Empty for a file that is no migration."""
    if source is None:
        return ()
    is_alembic = b"down_revision" in source
    if not is_alembic and b"Migration" not in source:
        return ()
    try:
        with warnings.catch_warnings(action="ignore"):
            module = ast.parse(source)
    except (SyntaxError, ValueError, RecursionError, MemoryError):
        return tuple(Script(ALEMBIC if is_alembic else DJANGO))
    return tuple(_alembic(module) or _django(module) or ())


def _alembic(module: ast.Module) -> Script | None:
    values = _assigned(module.body)
    if "down_revision" not in values:
        return None

    def names(variable: str) -> tuple[Reference, ...]:
        items = _items(values[variable]) if variable in values else ()
        return tuple(("", text, each.lineno) for each in items if (text := _string(each)))

    revision = "".join(name for _, name, _ in names("revision"))
    is_literal = all(isinstance(each, ast.Constant) for each in _items(values["down_revision"]))
    labels = tuple(name for _, name, _ in names("branch_labels"))
    is_exact = is_literal and bool(revision)
    return Script(ALEMBIC, is_exact, names("down_revision"), revision, labels, names("depends_on"))


def _django(module: ast.Module) -> Script | None:
    classes = [n for n in module.body if isinstance(n, ast.ClassDef) and n.name == "Migration"]
    if not classes:
        imports = (n for n in module.body if isinstance(n, ast.ImportFrom))
        bound = {*_assigned(module.body), *(a.asname or a.name for n in imports for a in n.names)}
        return Script(DJANGO) if "Migration" in bound else None
    migration = classes[-1]
    values = _assigned(migration.body)
    replaces, run_before = (_pairs(values.get(name)) for name in ("replaces", "run_before"))
    listed = values.get("dependencies")
    writes = sum(
        getattr(node, "id", None) == "dependencies" or getattr(node, "attr", None) == "dependencies"
        for node in ast.walk(module)
    )
    if listed is None:
        bases = [getattr(each, "attr", getattr(each, "id", "")) for each in migration.bases]
        is_exact = not writes and bases == ["Migration"]
    else:
        is_exact = writes == 1 and all(map(_is_plain_dependency, _items(listed)))
    parents = _pairs(listed if is_exact else module)
    parents = tuple(each for each in parents if each not in replaces + run_before)
    return Script(DJANGO, is_exact, parents, replaces=replaces, run_before=run_before)


def _is_plain_dependency(node: ast.expr) -> bool:
    """Whether the dependency is written out and not computed.

    `swappable_dependency` counts, since it means the first migration of some app and so ends no
    branch.
    """
    if isinstance(node, ast.Call):
        return getattr(node.func, "attr", getattr(node.func, "id", "")) == "swappable_dependency"
    return len(_items(node)) == 2 and all(map(_string, _items(node)))


def _pairs(root: ast.AST | None) -> tuple[Reference, ...]:
    """Each `(app, "name")` below the node."""
    pairs = (n for n in (ast.walk(root) if root else ()) if isinstance(n, ast.Tuple | ast.List))
    return tuple(
        (_string(pair.elts[0]), name, pair.lineno)
        for pair in pairs
        if len(pair.elts) == 2 and (name := _string(pair.elts[1]))
    )


def _assigned(body: list[ast.stmt]) -> dict[str, ast.expr]:
    return dict(each for statement in body for each in _assignments(statement))


def _assignments(statement: ast.stmt) -> Iterator[tuple[str, ast.expr]]:
    if isinstance(statement, ast.Assign | ast.AnnAssign) and statement.value:
        targets = statement.targets if isinstance(statement, ast.Assign) else [statement.target]
        yield from ((each.id, statement.value) for each in targets if isinstance(each, ast.Name))


def _items(node: ast.expr) -> list[ast.expr]:
    return node.elts if isinstance(node, ast.Tuple | ast.List | ast.Set) else [node]


def _string(node: ast.expr) -> str:
    return node.value if isinstance(node, ast.Constant) and isinstance(node.value, str) else ""
