"""Runs the shell steps of action.yml as a GitHub runner would, against a simulated event."""

import json
import os
import re
import subprocess
import sys
from pathlib import Path
from typing import NamedTuple

import yaml

from tests.support.needs import need

PROJECT = Path(__file__).parents[2]
ACTION = yaml.safe_load((PROJECT / "action.yml").read_text())


class Step(NamedTuple):
    status: int
    log: str
    outputs: dict
    summary: str


def run_step(name, workspace, event_name="", event=None, inputs=None, env=None):
    """`workspace` is the checkout. The steps before this one are taken to have found our Python."""
    (step,) = (each for each in ACTION["runs"]["steps"] if each.get("id") == name)
    defaults = {key: each["default"] for key, each in ACTION["inputs"].items()}
    context = {f"inputs.{key}": value for key, value in (defaults | (inputs or {})).items()}
    context["steps.python.outputs.python-path"] = sys.executable
    context["steps.install.outputs.python"] = sys.executable
    context["github.action_repository"] = "acme/repotector"

    def expand(text):
        return re.sub(r"\$\{\{ (.*?) \}\}", lambda match: context[match[1]], text)

    temporary = workspace.parent / "runner"
    temporary.mkdir(exist_ok=True)
    files = {key: temporary / key for key in ("EVENT_PATH", "OUTPUT", "STEP_SUMMARY")}
    for key, file in files.items():
        file.write_text(json.dumps(event) if key == "EVENT_PATH" else "")
    done = subprocess.run(
        [need("bash"), "--noprofile", "--norc", "-eo", "pipefail", "-c", step["run"]],
        cwd=workspace / expand(step["working-directory"]),
        env={
            **os.environ,
            **{f"GITHUB_{key}": str(file) for key, file in files.items()},
            **{key: expand(value) for key, value in step["env"].items()},
            "GITHUB_ACTIONS": "true",
            "GITHUB_ACTION_PATH": str(PROJECT),
            "GITHUB_EVENT_NAME": event_name,
            "RUNNER_TEMP": str(temporary),
            **(env or {}),
        },
        stdout=subprocess.PIPE,
        stderr=subprocess.STDOUT,
        encoding="utf-8",
    )
    assert "Traceback" not in done.stdout, done.stdout
    outputs = dict(line.split("=", 1) for line in files["OUTPUT"].read_text().splitlines())
    return Step(done.returncode, done.stdout, outputs, files["STEP_SUMMARY"].read_text("utf-8"))
