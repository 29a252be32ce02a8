"""Installs Repotector in an environment of its own, from the action's folder or from a ref."""

from __future__ import annotations

import os
import re
import subprocess
import sys

from runner import get_input, git, give_up, set_output


def source() -> str:
    """Never a package name: whatever has that name on an index is not this project."""
    version = get_input("version")
    if version in ("", "latest"):
        return os.path.abspath(os.environ["GITHUB_ACTION_PATH"])
    repository = os.environ.get("ACTION_REPOSITORY")
    if not re.fullmatch(r"\w[\w./-]*", version):
        give_up("The `version` input must be a tag, a branch or a commit.")
    if not repository:
        give_up("The `version` input needs the action to be used as OWNER/REPOSITORY@REF.")
    ref = f"v{version}" if re.fullmatch(r"\d+(\.\d+)+", version) else version
    return f"git+{os.environ['GITHUB_SERVER_URL']}/{repository}@{ref}"


def main() -> None:
    common_dir = git("rev-parse", "--path-format=absolute", "--git-common-dir")
    if not common_dir:
        give_up("Git can read no repository here. Run actions/checkout before this action.")
    temporary = os.environ["RUNNER_TEMP"]
    environment = os.path.join(temporary, "repotector")
    inside = ("Scripts", "python.exe") if sys.platform == "win32" else ("bin", "python")
    python = os.path.join(environment, *inside)
    pip = ["pip", "install", "--quiet", "--disable-pip-version-check", "--no-compile", source()]
    for interpreter, arguments in ((sys.executable, ["venv", environment]), (python, pip)):
        # Away from the repository, whose own `pip.py` or `venv.py` would otherwise be run.
        if subprocess.run([interpreter, "-m", *arguments], cwd=temporary).returncode:
            give_up("Repotector could not be installed. The lines above say why.")
    set_output("python", python)
    set_output("cache", os.path.normpath(f"{common_dir}/repotector/cache"))


if __name__ == "__main__":
    main()
