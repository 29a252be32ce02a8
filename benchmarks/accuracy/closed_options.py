"""How often closed options raise a false alarm on real commits, and miss a planted one."""

from __future__ import annotations

import random
from collections.abc import Iterator
from pathlib import Path

from benchmarks.common import git, report, run, scratch_clone
from benchmarks.scoring import ask, leave_out, percent, write_intent
from benchmarks.subject import Cases
from repotector.atlas.classify import BINARY_EXTENSIONS
from repotector.decisions.opening import reopened
from repotector.gates.builtin import closed_options
from repotector.gates.gate import JudgedChange, JudgedTree
from repotector.gates.policies import policy_on_disk
from repotector.git.snapshot import Snapshot, diff
from repotector.languages.registry import extension_of
from repotector.workspace.records import open_records
from repotector.workspace.workspace import Workspace

DECISIONS = 30
COMMITS = 300
# As a person would record it, as it is installed, as it is imported. Common words come first.
PYTHON = (
    "requests click arrow bottle rich fire falcon tornado pendulum schedule invoke motor celery "
    "Flask peewee PyJWT=PyJWT=jwt BeautifulSoup=beautifulsoup4=bs4 python-dateutil=python-dateutil="
    "dateutil loguru pyramid marshmallow"
)
JAVASCRIPT = (
    "Moment.js=moment request got express chalk async underscore commander sharp three when formik "
    "axios Day.js=dayjs Redux=redux Emotion=@emotion/react styled-components mongoose joi ramda "
    "superagent luxon"
)
PLANTS = {
    "*.py": (
        "import {module}",
        "import os, {module} as planted",
        "from {module} import thing",
        "from {module}.inner import (\n    one,\n    two,\n)",
        "def planted():\n    import {module}.inner",
        "try:\n    import {module}\nexcept ImportError:\n    pass",
        "planted = importlib.import_module('{module}')",
    ),
    "*.[jt]s": (
        "import planted from '{module}';",
        'import {{\n  one,\n  two,\n}} from "{module}/inner";',
        "import '{module}';",
        "const planted = require('{module}');",
        "async function planted() {{ return await import('{module}'); }}",
        "export {{ planted }} from '{module}';",
    ),
}
MANIFESTS = {
    "*.py": {
        "requirements.txt": "{package}>=1.0  # planted\n",
        "pyproject.toml": '[project]\nname = "a"\ndependencies = ["{package}[extra]~=1.0"]\n',
        "setup.py": "setup(install_requires=['{package}'])\n",
    },
    "*.[jt]s": {"package.json": '{{"devDependencies": {{"{package}": "^1.0.0"}}}}\n'},
}

Library = tuple[str, str, str, str]


def measure(cases: Cases) -> None:
    for subject, _ in cases:
        with scratch_clone(subject.source) as clone:
            newest = ("--no-merges", "--min-parents=1", f"-{COMMITS}", "HEAD")
            commits = git(clone, "rev-list", *newest).split()
            libraries = list(_unused_libraries(clone, commits[-1])) if commits else []
            if len(libraries) < DECISIONS:
                leave_out(subject, "it has no history, or uses too many of the libraries")
                continue
            print(f"{subject.name}: against {', '.join(name for _, name, _, _ in libraries)}")
            _decide_against(clone, libraries)
            _replay(clone, commits)
            _plant(clone, libraries)


def _unused_libraries(clone: Path, oldest: str) -> Iterator[Library]:
    """By a plain search of both ends of the replay: the matcher does not pick its own test."""
    searches = {
        "*.py": (r"^\s*(import|from) {module}\b|^\s*\"?{package}\s*([=<>~]=|\",?$|$)", PYTHON),
        "*.[jt]s": (
            r"(from |import ?\(?|require\()['\"]{module}['\"/]|\"{package}\": \"",
            JAVASCRIPT,
        ),
    }
    for files, (pattern, libraries) in searches.items():
        found = 0
        for spellings in (each.split("=") for each in libraries.split()):
            name, package, module = (*spellings, spellings[-1], spellings[-1])[:3]
            module = module.lower()
            search = pattern.format(package=package, module=module)
            command = ["git", "grep", "-ilIE", search, "HEAD", oldest, "--", ":!*lock*", ":!docs"]
            if found < DECISIONS // 2 and not run(command, clone, ok=(0, 1)):
                found += 1
                yield files, name, package, module


def _replay(clone: Path, commits: list[str]) -> None:
    alarms: dict[str, set[str]] = {"block": set(), "warn": set()}
    with Workspace(str(clone)) as workspace:
        repo, store, index = workspace.repo, workspace.atlases, open_records(workspace)
        policy, atlas = policy_on_disk(repo), workspace.atlas
        for commit in commits:
            atlas = store.derive(atlas, Snapshot(commit))
            parent = store.derive(atlas, Snapshot(repo.commit(f"{commit}^")))
            changes = diff(repo, parent.snapshot, atlas.snapshot)
            gate = closed_options.find(
                JudgedChange(JudgedTree(atlas, *policy), [parent], changes, store)
            )
            found = [(each.effect[:-1], each.path, each.message) for each in gate]
            for path in (each for each in changes if extension_of(each) not in BINARY_EXTENSIONS):
                sides = parent.text(path) or "", atlas.text(path) or ""
                found += (
                    (e.level, path, e.text()) for e in reopened(index, repo.root, path, *sides)
                )
            for level, path, message in set(found):
                alarms[level].add(commit)
                print(f"  {level} {commit[:10]} {path}: {message[:60]}")
    name = f"{clone.name}: of {len(commits)} commits, falsely"
    report(f"{name} blocked", len(alarms["block"]), "commits", 0)
    report(f"{name} warned of", percent(len(alarms["warn"]), len(commits)), "%", 0.99)


def _plant(clone: Path, libraries: list[Library]) -> None:
    """Imports go at the end of the repository's own files, where it has enough of the language."""
    hosts = {files: git(clone, "ls-files", files).splitlines() for files in PLANTS}
    planted = {}
    for number, (files, _, package, module) in enumerate(libraries):
        for form, code in enumerate(PLANTS[files]):
            own = hosts[files]
            fresh = f"planted/{number}/code{form}{files[1:].replace('[jt]', 't')}"
            path = own.pop(random.Random(number + form).randrange(len(own))) if own else fresh
            planted[path] = f"\n{code.format(module=module)}\n"
        for name, text in MANIFESTS[files].items():
            planted[f"planted/{number}/{name}"] = text.format(package=package)
    for path, text in planted.items():
        (clone / path).parent.mkdir(parents=True, exist_ok=True)
        with open(clone / path, "a") as stream:
            stream.write(text)
    git(clone, "add", "-A")
    answer = ask(clone, "gates", "--staged", ok=(0, 1, 2))
    blocked, warned = (
        {each["path"] for each in answer[level] if each["gate"] == closed_options.NAME}
        for level in ("regressions", "warnings")
    )
    missed = sorted(planted.keys() - blocked - warned)
    for path in missed:
        print(f"  missed {path}: {planted[path]!r}")
    name = f"{clone.name}: of {len(planted)} plants,"
    report(f"{name} blocked", len(blocked), "plants")
    report(f"{name} only warned of", len(warned - blocked), "plants")
    report(f"{name} missed", percent(len(missed), len(planted)), "%", 5)


def _decide_against(clone: Path, libraries: list[Library]) -> None:
    write_intent(clone)
    store = clone / ".repotector/decisions"
    store.mkdir(exist_ok=True)
    for number, (_, name, _, _) in enumerate(libraries):
        fields = f"type: Metatron Decision\nrejected: [{{option: {name}, why: one is enough}}]"
        (store / f"{number}.md").write_text(f"---\n{fields}\n---\n## Pattern\nKeep ours.\n")
    git(clone, "add", "-A")
    git(clone, "commit", "-qm", "Decide")
