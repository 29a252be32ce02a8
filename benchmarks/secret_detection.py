"""Recall on generated keys and alarms on real repositories, beside gitleaks.

usage: python -m benchmarks.secret_detection GITLEAKS REPOSITORY...
"""

from __future__ import annotations

import json
import subprocess
import sys
import tempfile
from collections import Counter
from pathlib import Path

from benchmarks.common import REPOTECTOR, git, report, run, scratch_clone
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


def ours(repo: Path) -> tuple[list[Alarm], list[Alarm]]:
    """What would block, and what would warn, if every file were new."""
    git(repo, "checkout", "--quiet", "--orphan", "measured")
    (repo / ".repotector").mkdir(exist_ok=True)
    intent = {"domain": "measured", "gates": dict.fromkeys(OTHER_GATES, "off")}
    (repo / ".repotector/intent.json").write_text(json.dumps(intent))
    verdict = json.loads(run([REPOTECTOR, "gates", "--json"], repo, ok=(0, 1)))
    blocks, warnings = (
        [(f["path"], f["line"], f["rule"]) for f in verdict[key] if f["gate"] == "secret-hygiene"]
        for key in ("regressions", "warnings")
    )
    return blocks, warnings


def theirs(gitleaks: str, repo: Path) -> list[Alarm]:
    with tempfile.TemporaryDirectory() as folder:
        file = Path(folder, "report.json")
        command = [gitleaks, "detect", "--no-git", "--redact", "--source", ".", "--report-path"]
        subprocess.run([*command, file], cwd=repo, capture_output=True)
        return [(f["File"], f["StartLine"], f["RuleID"]) for f in json.loads(file.read_text())]


def plant(repo: Path) -> dict[str, str]:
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


def measure_recall(gitleaks: str) -> None:
    with tempfile.TemporaryDirectory() as folder:
        repo = Path(folder)
        git(repo, "init", "--quiet")
        planted = plant(repo)
        peer = theirs(gitleaks, repo)
        found = {"repotector": ours(repo)[0], "gitleaks": peer}
    known = {planted[path] for path, _, rule in peer if rule != "generic-api-key"}
    print(
        f"{len(planted):,} keys in {len(set(planted.values()))} formats; gitleaks has {len(known)}"
    )
    for tool, alarms in found.items():
        missed = planted.keys() - {path for path, _, _ in alarms}
        report(f"{tool}: recall", 100 - 100 * len(missed) / len(planted), "%")
        shared = [path in missed for path in planted if planted[path] in known]
        report(f"{tool}: recall on gitleaks' formats", 100 - 100 * sum(shared) / len(shared), "%")
        if tool == "repotector" and missed:
            print("  missed:", dict(Counter(planted[path] for path in missed)))


def measure_alarms(gitleaks: str, source: Path) -> None:
    with scratch_clone(source) as repo:
        peer = theirs(gitleaks, repo)
        blocks, warnings = ours(repo)
    print(f"{source.name}: {len(blocks)} blocks, {len(warnings)} warnings; gitleaks {len(peer)}")
    print("  gitleaks:", dict(Counter(rule for _, _, rule in peer)))
    for path, line, rule in blocks:
        print(f"  blocks: {path}:{line} {rule}")


if __name__ == "__main__":
    if len(sys.argv) < 2:
        sys.exit(__doc__)
    measure_recall(sys.argv[1])
    for argument in sys.argv[2:]:
        measure_alarms(sys.argv[1], Path(argument))
