"""Whether `gates --staged` blocks when an imported name is deleted or renamed."""

from __future__ import annotations

import ast
import random
import re
import warnings
from collections import defaultdict
from collections.abc import Iterator
from pathlib import Path

from benchmarks.common import REPOTECTOR, git, report, run, scratch_clone
from benchmarks.scoring import ask, percent
from benchmarks.subject import Cases

FAULTS = 50
_DECLARATION = r"(?m)^export (?:async |abstract )?(?:const|function|class|type|interface|enum) "
_DEFINITIONS = (ast.FunctionDef, ast.AsyncFunctionDef, ast.ClassDef)


def measure(cases: Cases) -> None:
    for subject, settings in cases:
        with scratch_clone(subject.source) as clone:
            run([REPOTECTOR, "init", "--local"], clone)
            with warnings.catch_warnings(action="ignore"):
                names = list(_candidates(clone, settings.get("prefix", subject.name)))
            faults = random.Random(settings.get("seed", 1)).sample(names, min(FAULTS, len(names)))
            missed = 0
            for turn, (name, file) in enumerate(faults):
                if not _is_caught(clone, name, file, rename=turn % 2 == 0):
                    missed += 1
                    print(f"  missed: {name} in {file.relative_to(clone)}")
        title = f"{subject.name}: of {len(faults)} faults, missed"
        report(title, percent(missed, len(faults)), "%", 2)


def _python_names(text: str, prefix: str) -> tuple[list[str], list[str]]:
    """The names that the file defines, and those that it imports from the project."""
    try:
        body = ast.parse(text).body
    except SyntaxError:
        return [], []
    imports = (node for node in body if isinstance(node, ast.ImportFrom))
    ours = (node for node in imports if node.level or str(node.module).startswith(prefix))
    defined = [node.name for node in body if isinstance(node, _DEFINITIONS)]
    return defined, [alias.name for node in ours for alias in node.names]


def _script_names(text: str, prefix: str) -> tuple[list[str], list[str]]:
    statement = rf"""(?m)^import (?:type )?\{{([^}}]*)\}} from ["'](?:\.|{re.escape(prefix)})"""
    imported = re.findall(r"(?:^|,)\s*(?:type )?(\w+)", ",".join(re.findall(statement, text)))
    return re.findall(_DECLARATION + r"(\w+)", text), imported


def _candidates(clone: Path, prefix: str) -> Iterator[tuple[str, Path]]:
    """Names that are defined once and imported elsewhere, found without Repotector's parsers.

    `prefix` starts the project's own absolute imports.
    """
    homes, imported = defaultdict(set), set()
    sources = git(clone, "ls-files", "-z", "*.py", "*.ts", "*.tsx").split("\0")[:-1]
    for file in (clone / path for path in sources):
        read = _python_names if file.suffix == ".py" else _script_names
        defined, taken = read(file.read_text(errors="replace"), prefix)
        imported.update(taken)
        for name in defined:
            homes[name].add(file)
    return ((name, *homes[name]) for name in sorted(imported) if len(homes[name]) == 1)


def _without(name: str, file: Path) -> str:
    text = file.read_text()
    if file.suffix != ".py":
        return re.sub(_DECLARATION + rf"{name}\b", lambda m: m[0].removeprefix("export "), text)
    lines = text.split("\n")
    for node in reversed(ast.parse(text).body):
        if isinstance(node, _DEFINITIONS) and node.name == name:
            start = min(each.lineno for each in (node, *node.decorator_list))
            del lines[start - 1 : node.end_lineno]
    return "\n".join(lines)


def _is_caught(clone: Path, name: str, file: Path, *, rename: bool) -> bool:
    original = file.read_text()
    file.write_text(
        re.sub(rf"\b{name}\b", f"{name}2", original) if rename else _without(name, file)
    )
    git(clone, "add", file)
    answer = ask(clone, "gates", "--staged")
    git(clone, "checkout", "HEAD", "--", file)
    blocks = (each for each in answer["regressions"] if each["gate"] == "broken-imports")
    return any(f'"{name}"' in each["message"] for each in blocks)
