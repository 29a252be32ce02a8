"""Python's own imports: those that spell the path of a tracked module from a plausible root."""

from __future__ import annotations

import ast
import sys
import warnings
from collections import defaultdict
from collections.abc import Iterator
from functools import cache
from posixpath import dirname, join, normpath

from benchmarks.truth.own_imports.sources import OwnImport, Sources

ENDINGS = (".py",)
_DEFINITIONS = (ast.FunctionDef, ast.AsyncFunctionDef, ast.ClassDef)


@cache
def parsed(text: str) -> ast.Module | None:
    try:
        with warnings.catch_warnings(action="ignore"):
            return ast.parse(text)
    except SyntaxError:
        return None


def own_imports(sources: Sources) -> Iterator[OwnImport]:
    modules = _modules(sources)
    for path in sources.built(*ENDINGS):
        tree = parsed(sources.text(path)) or ast.Module([], [])
        for node in ast.walk(tree):
            for module, name in _taken(node):
                level = getattr(node, "level", 0)
                submodule = _files(sources, modules, path, level, f"{module}.{name}".strip("."))
                files = submodule or _files(sources, modules, path, level, module)
                if not files or path in files:
                    continue
                found = OwnImport(path, "." * level + module, frozenset(files))
                if len(files) == 1 and node in tree.body:
                    found = _with_needs(sources, found, files[0], name)
                yield found


def _taken(node: ast.AST) -> list[tuple[str, str]]:
    """Each module that a statement imports, with a name that it takes from it or an empty one."""
    if isinstance(node, ast.Import):
        return [(alias.name, "") for alias in node.names]
    is_from = isinstance(node, ast.ImportFrom)
    return [(node.module or "", alias.name) for alias in node.names] if is_from else []


def _with_needs(sources: Sources, found: OwnImport, file: str, name: str) -> OwnImport:
    tree = parsed(sources.text(file)) or ast.Module([], [])
    is_defined = any(isinstance(node, _DEFINITIONS) and node.name == name for node in tree.body)
    # A package still imports without its `__init__.py`.
    needed_file = "" if file.endswith("__init__.py") else file
    return found._replace(needed_file=needed_file, needed_names=((file, name),) * is_defined)


def _modules(sources: Sources) -> dict[str, list[tuple[str, str]]]:
    """By dotted name, each root and file. Any folder outside a regular package may be a root."""
    modules = defaultdict(list)
    for path in sources.built(*ENDINGS):
        words = path.removesuffix(".py").removesuffix("/__init__").split("/")
        for depth in range(len(words)):
            root = "/".join(words[:depth])
            if depth and join(root, "__init__.py") in sources.paths:
                break
            modules[".".join(words[depth:])].append((root, path))
    return modules


def _files(
    sources: Sources, modules: dict[str, list[tuple[str, str]]], path: str, level: int, name: str
) -> list[str]:
    if level:
        stem = normpath(join(dirname(path), *[".."] * (level - 1), *name.split(".")))
        return [each for each in (f"{stem}.py", f"{stem}/__init__.py") if each in sources.paths]
    if name.partition(".")[0] in sys.stdlib_module_names:
        return []
    # One word may well be a library's name, unless its root is above the importer or is a project.
    return [
        file
        for root, file in modules.get(name, ())
        if "." in name or path.startswith(join(root, "")) or _is_project(sources, root)
    ]


def _is_project(sources: Sources, root: str) -> bool:
    home = root.removesuffix("src")
    return any(join(home, name) in sources.paths for name in ("pyproject.toml", "setup.py"))
