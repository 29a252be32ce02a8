"""Runs the action's command. For `gates`, it adds what the event implies."""

from __future__ import annotations

import os
import secrets
import shlex
import subprocess
import sys

from event import APPROVE_ALL, Event, approval, judged_range
from runner import get_input, get_switch, give_up, set_output

# -P keeps the repository under judgement off the import path.
REPOTECTOR = (sys.executable, "-P", "-m", "repotector")


def run_gates(words: list[str]) -> int:
    approved, wants_sarif = get_switch("approved"), get_switch("sarif")
    event = Event.current()
    given = {word.partition("=")[0] for word in words}
    judged = None if given & {"--base", "--staged"} else judged_range(event)
    command = [*REPOTECTOR, *words]
    if judged:
        command += "--base", judged.base, "--head", judged.head
    if approved:
        command += APPROVE_ALL
    elif approved is None and (judged or "--base" in given):
        command += approval(event, judged)
    if given & {"--format", "--json"}:
        return run_as_data(command)
    status = subprocess.run([*command, "--format", "github"]).returncode
    # GitHub deletes a queue's branch as soon as it has merged, and an upload to it then fails.
    if wants_sarif and not event.is_in_merge_queue:
        file = os.path.join(os.environ["RUNNER_TEMP"], "repotector.sarif")
        with open(file, "wb") as sarif:
            subprocess.run([*command, "--format", "sarif"], stdout=sarif)
        if os.path.getsize(file):
            set_output("sarif-file", file)
    return status


def run_as_data(command: list[str]) -> int:
    """The runner would obey any line of the repository's text that looks like a command to it."""
    token = secrets.token_hex(16)
    print(f"::stop-commands::{token}", flush=True)
    status = subprocess.run(command).returncode
    print(f"\n::{token}::", flush=True)
    return status


def main() -> int:
    try:
        words = shlex.split(get_input("command")) or ["gates"]
    except ValueError as error:
        give_up(f"The `command` input cannot be split into words: {error}.")
    status = run_gates(words) if words[0] == "gates" else run_as_data([*REPOTECTOR, *words])
    set_output("verdict", {0: "pass", 1: "fail"}.get(status, "unknown"))
    return status


if __name__ == "__main__":
    sys.exit(main())
