"""Does `gates --staged` block when an imported name is deleted or renamed?

    python benchmarks/planted_faults.py REPOSITORY PREFIX [--faults 50] [--seed 1]

PREFIX starts the project's own absolute imports: `django`, `@excalidraw/`. The names are chosen
without Repotector, by Python's parser or by patterns: each is defined once and imported elsewhere.
"""

from __future__ import annotations

import argparse
import ast
import json
import random
import re
import warnings
from collections import defaultdict
from collections.abc import Iterator
from pathlib import Path

from common import REPOTECTOR, git, report, run, scratch_clone

_DECLARATION = r"(?m)^export (?:async |abstract )?(?:const|function|class|type|interface|enum) "
_DEFINITIONS = (ast.FunctionDef, ast.AsyncFunctionDef, ast.ClassDef)


def python_names(text: str, prefix: str) -> tuple[list[str], list[str]]:
    """The names that the file defines, and those that it imports from the project."""
    try:
        body = ast.parse(text).body
    except SyntaxError:
        return [], []
    imports = (node for node in body if isinstance(node, ast.ImportFrom))
    ours = (node for node in imports if node.level or str(node.module).startswith(prefix))
    defined = [node.name for node in body if isinstance(node, _DEFINITIONS)]
    return defined, [alias.name for node in ours for alias in node.names]


def script_names(text: str, prefix: str) -> tuple[list[str], list[str]]:
    statement = rf"""(?m)^import (?:type )?\{{([^}}]*)\}} from ["'](?:\.|{re.escape(prefix)})"""
    imported = re.findall(r"(?:^|,)\s*(?:type )?(\w+)", ",".join(re.findall(statement, text)))
    return re.findall(_DECLARATION + r"(\w+)", text), imported


def candidates(clone: Path, prefix: str) -> Iterator[tuple[str, Path]]:
    homes, imported = defaultdict(set), set()
    sources = git(clone, "ls-files", "-z", "*.py", "*.ts", "*.tsx").strip("\0").split("\0")
    for file in (clone / path for path in sources):
        read = python_names if file.suffix == ".py" else script_names
        defined, taken = read(file.read_text(errors="replace"), prefix)
        imported.update(taken)
        for name in defined:
            homes[name].add(file)
    return ((name, *homes[name]) for name in sorted(imported) if len(homes[name]) == 1)


def without(name: str, file: Path) -> str:
    text = file.read_text()
    if file.suffix != ".py":
        return re.sub(_DECLARATION + rf"{name}\b", lambda m: m[0].removeprefix("export "), text)
    lines = text.split("\n")
    for node in reversed(ast.parse(text).body):
        if isinstance(node, _DEFINITIONS) and node.name == name:
            start = min(each.lineno for each in (node, *node.decorator_list))
            del lines[start - 1 : node.end_lineno]
    return "\n".join(lines)


def is_caught(clone: Path, name: str, file: Path, *, rename: bool) -> bool:
    original = file.read_text()
    file.write_text(re.sub(rf"\b{name}\b", f"{name}2", original) if rename else without(name, file))
    git(clone, "add", file)
    answer = json.loads(run([REPOTECTOR, "gates", "--staged", "--json"], clone, ok=(0, 1)))
    git(clone, "checkout", "HEAD", "--", file)
    blocks = (each for each in answer["regressions"] if each["gate"] == "broken-imports")
    return any(f'"{name}"' in each["message"] for each in blocks)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("repository", type=Path)
    parser.add_argument("prefix")
    parser.add_argument("--faults", type=int, default=50)
    parser.add_argument("--seed", type=int, default=1)
    options = parser.parse_args()
    warnings.simplefilter("ignore")
    with scratch_clone(options.repository) as clone:
        run([REPOTECTOR, "init", "--local"], clone)
        names = list(candidates(clone, options.prefix))
        caught = 0
        for turn, (name, file) in enumerate(
            random.Random(options.seed).sample(names, options.faults)
        ):
            if is_caught(clone, name, file, rename=turn % 2 == 0):
                caught += 1
            else:
                print(f"  missed: {name} in {file.relative_to(clone)}", flush=True)
    title = f"{options.repository.name}: of {options.faults} faults, missed"
    report(title, 100 - 100 * caught / options.faults, "%", 2)


if __name__ == "__main__":
    main()
