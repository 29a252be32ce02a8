"""Recall on generated keys, and alarms on real repositories, beside gitleaks."""

from __future__ import annotations

import json
import shutil
from pathlib import Path

from benchmarks.common import git, report, run, scratch_clone, scratch_folder
from benchmarks.scoring import ask, percent, write_intent
from benchmarks.subject import Cases, Subject
from tests.support.keys import NAMED, TOKENS, draw, private_key

SETTINGS = (
    ("py", '{name} = "{key}"\n'),
    ("json", '{{"{name}": "{key}"}}\n'),
    ("yaml", "{name}: {key}\n"),
    ("sh", "export {name}={key}\n"),
    ("js", "const client = connect('{key}');\n"),
    ("md", "Log in with {key} and wait.\n"),
)
KEYS_A_SETTING = 3
OTHER_GATES = "line-budget structure protected-paths canon boundaries cycles broken-imports".split()

Alarm = tuple[str, int, str]


def measure(cases: Cases) -> None:
    has_peer = bool(shutil.which("gitleaks"))
    if not has_peer:
        print("gitleaks is left out: it is not on PATH")
    _measure_recall(has_peer)
    for subject, _ in cases:
        _measure_alarms(subject, has_peer)


def _ours(repo: Path) -> tuple[list[Alarm], list[Alarm]]:
    """What would block, and what would warn, if every file were new."""
    git(repo, "checkout", "--quiet", "--orphan", "measured")
    write_intent(repo, gates=dict.fromkeys(OTHER_GATES, "off"))
    verdict = ask(repo, "gates")
    blocks, warnings = (
        [(f["path"], f["line"], f["rule"]) for f in verdict[key] if f["gate"] == "secret-hygiene"]
        for key in ("regressions", "warnings")
    )
    return blocks, warnings


def _theirs(repo: Path) -> list[Alarm]:
    file = repo.with_name("gitleaks.json")
    detect = ["gitleaks", "detect", "--no-git", "--redact", "--exit-code=0", "--source=."]
    run([*detect, "--report-path", file], repo)
    return [(f["File"], f["StartLine"], f["RuleID"]) for f in json.loads(file.read_bytes())]


def _plant(repo: Path) -> dict[str, str]:
    """One key a file. Returns each file's format."""
    files = {}
    formats = [(template, "API_KEY", template, SETTINGS) for _, template in TOKENS]
    formats += [(name, name, template, SETTINGS[:4]) for _, name, template in NAMED]
    for label, name, template, settings in formats:
        for extension, text in settings * KEYS_A_SETTING:
            key = draw(template, len(files))
            files[f"{len(files)}.{extension}"] = label, text.format(name=name, key=key)
    for kind in ("RSA PRIVATE KEY", "OPENSSH PRIVATE KEY", "PRIVATE KEY") * KEYS_A_SETTING:
        key = private_key(kind, len(files))
        files[f"{len(files)}.pem"] = kind, key
        files[f"{len(files)}.json"] = kind, json.dumps({"private_key": key})
    for path, (_, text) in files.items():
        (repo / path).write_text(text)
    return {path: label for path, (label, _) in files.items()}


def _measure_recall(has_peer: bool) -> None:
    with scratch_folder() as folder:
        git(folder, "init", "--quiet", "keys")
        planted = _plant(folder / "keys")
        found = {"gitleaks": _theirs(folder / "keys")} if has_peer else {}
        found["repotector"], _ = _ours(folder / "keys")
    formats = {"all": set(planted.values())}
    if has_peer:
        specific = (path for path, _, rule in found["gitleaks"] if rule != "generic-api-key")
        formats["gitleaks'"] = {planted[path] for path in specific}
    for label, known in formats.items():
        keys = {path for path in planted if planted[path] in known}
        for tool, alarms in found.items():
            recall = percent(len(keys & {path for path, _, _ in alarms}), len(keys))
            report(
                f"{tool}: recall of {len(keys):,} keys in {label} {len(known)} formats", recall, "%"
            )


def _measure_alarms(subject: Subject, has_peer: bool) -> None:
    with scratch_clone(subject.source) as repo:
        if has_peer:
            report(f"{subject.name}: gitleaks", len(_theirs(repo)), "alarms")
        blocks, warnings = _ours(repo)
    report(f"{subject.name}: repotector", len(warnings), "warnings")
    report(f"{subject.name}: repotector", len(blocks), "blocks")
    for path, line, rule in blocks:
        print(f"  {path}:{line} {rule}")
