"""How a step talks to the GitHub runner, and to the clone that it was given."""

from __future__ import annotations

import os
import subprocess
import sys
from typing import NoReturn


def annotate(level: str, message: str) -> None:
    escaped = message.replace("%", "%25").replace("\r", "%0D").replace("\n", "%0A")
    print(f"::{level} title=Repotector::{escaped}", flush=True)


def give_up(message: str) -> NoReturn:
    annotate("error", message)
    set_output("verdict", "unknown")
    sys.exit(2)


def set_output(name: str, value: str) -> None:
    with open(
        os.environ["GITHUB_OUTPUT"], "a", encoding="utf-8", errors="surrogateescape", newline="\n"
    ) as outputs:
        outputs.write(f"{name}={value}\n")


def get_input(name: str) -> str:
    return os.environ.get(f"INPUT_{name.upper()}", "").strip()


def get_switch(name: str) -> bool | None:
    """None if the input is empty."""
    value = get_input(name).lower()
    if value not in ("true", "false", ""):
        give_up(f"The `{name}` input must be true or false.")
    return value == "true" if value else None


def git(*arguments: str) -> str:
    """Git's answer, or nothing if it has none."""
    done = subprocess.run(["git", *arguments], capture_output=True)
    return done.stdout.decode("utf-8", "surrogateescape").strip() if done.returncode == 0 else ""
