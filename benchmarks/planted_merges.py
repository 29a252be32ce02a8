"""Plants remove-and-import pairs in real code, and counts how many `merge-check` catches.

usage: python benchmarks/planted_merges.py PYTHON_REPO TYPESCRIPT_REPO

One worktree deletes or renames a function, and the other adds a file that imports it. Functions
are drawn at random by plain text search, so the choice owes nothing to Repotector's own parsers.
Each pair is first tried without the removal, which must pass.
"""

from __future__ import annotations

import json
import random
import re
import sys
from collections import Counter
from pathlib import Path

from common import REPOTECTOR, git, report, run, scratch_clone

PAIRS_A_REPO = 25
# A whole top-level function, as a formatter lays it out.
FUNCTIONS = {
    ".py": r"(?m)(?<=\n\n\n)def ([a-z]\w+)\(.*\n(?:(?:[ )].*)?\n)+",
    ".ts": r"(?m)^export (?:async )?(?:function|const) (\w+)(?: = )?\(.*\n"
    r"(?:(?:[ )].*|}.+[{,)])?\n)+};?\n",
}
NOT_LIBRARY_CODE = re.compile(r"test|playground|template|migrations|__init__|\.d\.ts|^docs/")


def functions(clone: Path, suffix: str) -> list[tuple[str, re.Match[str]]]:
    found = []
    for path in git(clone, "ls-files", f"*{suffix}").splitlines():
        is_importable = suffix != ".py" or (clone / path).with_name("__init__.py").exists()
        if is_importable and not NOT_LIBRARY_CODE.search(path):
            text = (clone / path).read_text()
            for match in re.finditer(FUNCTIONS[suffix], text):
                if len(re.findall(rf"(?:def|function|const) {match[1]}\b", text)) == 1:
                    found.append((path, match))
    return found


def importer(path: Path, name: str, form: int) -> str:
    if path.suffix == ".py":
        dotted = ".".join(path.with_suffix("").parts).removeprefix("src.")
        module = (dotted, f".{path.stem}")[form % 2]
        return f"from {module} import {name}{' as planted' * (form % 3 == 0)}\n"
    keyword = ("import", "export")[form % 4 == 0]
    return f'{keyword} {{ {name}{" as planted" * (form % 3 == 0)} }} from "./{path.stem}";\n'


def trial_with_beta(alpha: Path) -> dict:
    answer = json.loads(run([REPOTECTOR, "merge-check", "--json"], alpha, ok=(0, 1, 2)))
    return next(each for each in answer["merges"] if each["target"] == "beta")


def plant(alpha: Path, beta: Path, path: Path, match: re.Match[str], form: int) -> Counter[str]:
    name, text, user = match[1], match.string, path.with_stem("planted_user")
    (beta / user).write_text(importer(path, name, form))
    (alpha / path).write_text(text + "\n")
    control = trial_with_beta(alpha)
    renamed = re.sub(rf"\b{name}\b", f"{name}_renamed", text)
    (alpha / path).write_text(renamed if form % 2 else text[: match.start()] + text[match.end() :])
    trial = trial_with_beta(alpha)
    caught = [
        each
        for each in trial["regressions"]
        if each["path"] == str(user) and f"alpha removed `{name}`" in each["message"]
    ]
    if not caught:
        print(f"MISSED {path} {name}: {trial}")
    (beta / user).unlink()
    (alpha / path).write_text(text)
    return Counter(
        pairs=1,
        missed=not caught,
        git=bool(trial["conflicts"]),
        false=control["verdict"] != "pass" or len(trial["regressions"]) > 1,
    )


def main() -> None:
    total: Counter[str] = Counter()
    for source, suffix in zip(sys.argv[1:], FUNCTIONS, strict=True):
        with scratch_clone(Path(source)) as clone:
            alpha, beta = (clone.with_name(name) for name in ("alpha", "beta"))
            for worktree in (alpha, beta):
                git(clone, "worktree", "add", "--quiet", "-b", worktree.name, worktree)
            chosen = random.Random(0).sample(functions(clone, suffix), PAIRS_A_REPO)
            for form, (path, match) in enumerate(chosen):
                total.update(plant(alpha, beta, Path(path), match, form))
    report("planted", total["pairs"], "pairs")
    report("missed", 100 * total["missed"] / total["pairs"], "%", 2)
    report("caught by git's own merge", total["git"], "pairs")
    report("false alarms", total["false"], "pairs", 0)


if __name__ == "__main__":
    main()
