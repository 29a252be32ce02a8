"""Whether `merge-check` fails when one worktree removes a function that another now imports."""

from __future__ import annotations

import random
import re
from collections import Counter
from pathlib import Path

from benchmarks.common import git, report, scratch_clone
from benchmarks.scoring import ask, percent
from benchmarks.subject import Cases

PAIRS = 25
# A whole top-level function, as a formatter lays it out.
FUNCTIONS = {
    ".py": r"(?m)(?<=\n\n\n)def ([a-z]\w+)\(.*\n(?:(?:[ )].*)?\n)+",
    ".ts": r"(?m)^export (?:async )?(?:function|const) (\w+)(?: = )?\(.*\n"
    r"(?:(?:[ )].*|}.+[{,)])?\n)+};?\n",
}
NOT_LIBRARY_CODE = re.compile(r"test|playground|template|migrations|__init__|\.d\.ts|^docs/")


def measure(cases: Cases) -> None:
    for subject, _ in cases:
        total: Counter[str] = Counter()
        with scratch_clone(subject.source) as clone:
            alpha, beta = (clone.with_name(name) for name in ("alpha", "beta"))
            for worktree in (alpha, beta):
                git(clone, "worktree", "add", "--quiet", "-b", worktree.name, worktree)
            functions = max((_functions(clone, suffix) for suffix in FUNCTIONS), key=len)
            chosen = random.Random(0).sample(functions, min(PAIRS, len(functions)))
            for form, (path, match) in enumerate(chosen):
                total.update(_plant(alpha, beta, Path(path), match, form))
        name = f"{subject.name}: of {len(chosen)} pairs,"
        report(f"{name} missed", percent(total["missed"], len(chosen)), "%", 2)
        report(f"{name} caught by git's own merge", total["git"], "pairs")
        report(f"{name} false alarms", total["false"], "pairs", 0)


def _functions(clone: Path, suffix: str) -> list[tuple[str, re.Match[str]]]:
    """By plain text search, so that the choice owes nothing to Repotector's parsers."""
    found = []
    for path in git(clone, "ls-files", f"*{suffix}").splitlines():
        is_importable = suffix != ".py" or (clone / path).with_name("__init__.py").exists()
        if is_importable and not NOT_LIBRARY_CODE.search(path):
            text = (clone / path).read_text()
            for match in re.finditer(FUNCTIONS[suffix], text):
                if len(re.findall(rf"(?:def|function|const) {match[1]}\b", text)) == 1:
                    found.append((path, match))
    return found


def _importer(path: Path, name: str, form: int) -> str:
    if path.suffix == ".py":
        dotted = ".".join(path.with_suffix("").parts).removeprefix("src.")
        module = (dotted, f".{path.stem}")[form % 2]
        return f"from {module} import {name}{' as planted' * (form % 3 == 0)}\n"
    keyword = ("import", "export")[form % 4 == 0]
    return f'{keyword} {{ {name}{" as planted" * (form % 3 == 0)} }} from "./{path.stem}";\n'


def _trial_with_beta(alpha: Path) -> dict:
    answer = ask(alpha, "merge-check", ok=(0, 1, 2))
    return next(each for each in answer["merges"] if each["target"] == "beta")


def _plant(alpha: Path, beta: Path, path: Path, match: re.Match[str], form: int) -> Counter[str]:
    """Tries the pair without the removal, which must pass, and then with it."""
    name, text, user = match[1], match.string, path.with_stem("planted_user")
    (beta / user).write_text(_importer(path, name, form))
    (alpha / path).write_text(text + "\n")
    control = _trial_with_beta(alpha)
    renamed = re.sub(rf"\b{name}\b", f"{name}_renamed", text)
    (alpha / path).write_text(renamed if form % 2 else text[: match.start()] + text[match.end() :])
    trial = _trial_with_beta(alpha)
    caught = [
        each
        for each in trial["regressions"]
        if each["path"] == str(user) and f"alpha removed `{name}`" in each["message"]
    ]
    if not caught:
        print(f"  missed: {path} {name}: {trial}")
    (beta / user).unlink()
    (alpha / path).write_text(text)
    return Counter(
        missed=not caught,
        git=bool(trial["conflicts"]),
        false=control["verdict"] != "pass" or len(trial["regressions"]) > 1,
    )
