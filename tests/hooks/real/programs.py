"""How each real CLI is started against the stand-in model, and what it calls its tools."""

import json
import os
import subprocess
import sys
from collections.abc import Callable
from pathlib import Path
from typing import NamedTuple

import pytest

from tests.hooks.real import stand_in
from tests.support.needs import need
from tests.support.repos import Repo

URL = f"http://127.0.0.1:{stand_in.PORT}"


class Program(NamedTuple):
    arguments: str
    environment: dict
    home: dict
    write: Callable
    shell: Callable
    ours: Callable


def call(name, /, **arguments):
    return {"name": name, "input": arguments}


def _patch(path, text):
    added = "".join(f"+{line}\n" for line in text.splitlines())
    patch = f"*** Begin Patch\n*** Add File: {path}\n{added}*** End Patch\n"
    return {"name": "apply_patch", "input": patch}


_CODEX_CONFIG = f"""
model = "gpt-5.5"
model_provider = "stand_in"
check_for_update_on_startup = false
analytics.enabled = false
features = {{ apps = false, plugins = false }}
model_providers.stand_in = {{ name = "stand-in", base_url = "{URL}/v1", wire_api = "responses" }}
projects."ROOT".trust_level = "trusted"
# A real model is slow enough for the server to have started by its first call.
mcp_servers.repotector = {{ command = "repotector", required = true, startup_timeout_sec = 90 }}
"""
_GEMINI_SETTINGS = {
    "security": {"auth": {"selectedType": "gemini-api-key"}},
    "privacy": {"usageStatisticsEnabled": False},
    "general": {"enableAutoUpdate": False},
}
_OPENCODE_CONFIG = {
    "model": "stand-in/model",
    "autoupdate": False,
    "lsp": False,
    "formatter": False,
    "provider": {
        "stand-in": {
            "npm": "@ai-sdk/openai-compatible",
            "options": {"baseURL": f"{URL}/v1"},
            "models": {"model": {}},
        }
    },
}


def opencode_packages(folder):
    """Files by which OpenCode takes its plugin library for installed. Ours does not import it."""
    lock = {"packages": {"": {"dependencies": {"@opencode-ai/plugin": "*"}}}}
    return {f"{folder}/node_modules/.keep": "", f"{folder}/package-lock.json": json.dumps(lock)}


PROGRAMS = {
    "claude": Program(
        "--permission-mode acceptEdits --allowedTools=Bash -p",
        {
            "ANTHROPIC_BASE_URL": URL,
            "ANTHROPIC_API_KEY": "stand-in",
            "CLAUDE_CODE_DISABLE_NONESSENTIAL_TRAFFIC": "1",
        },
        {".claude.json": json.dumps({"projects": {"ROOT": {"hasTrustDialogAccepted": True}}})},
        lambda path, text: call("Write", file_path=path, content=text),
        lambda line: call("Bash", command=line),
        lambda tool, **given: call(f"mcp__repotector__{tool}", **given),
    ),
    "codex": Program(
        "exec --sandbox workspace-write --dangerously-bypass-hook-trust",
        {},
        {".codex/config.toml": _CODEX_CONFIG},
        _patch,
        lambda line: call("exec_command", cmd=line),
        lambda tool, **given: {**call(tool, **given), "namespace": "mcp__repotector"},
    ),
    "gemini": Program(
        "--model gemini-2.5-pro --approval-mode yolo -p",
        {
            "GOOGLE_GEMINI_BASE_URL": URL,
            "GEMINI_API_KEY": "stand-in",
            "GEMINI_CLI_TRUST_WORKSPACE": "true",
        },
        {".gemini/settings.json": json.dumps(_GEMINI_SETTINGS)},
        lambda path, text: call("write_file", file_path=path, content=text),
        lambda line: call("run_shell_command", command=line),
        lambda tool, **given: call(f"mcp_repotector_{tool}", **given),
    ),
    "copilot": Program(
        "-p",
        {
            "COPILOT_OFFLINE": "true",
            "COPILOT_ALLOW_ALL": "true",
            "COPILOT_PROVIDER_BASE_URL": f"{URL}/v1",
            "COPILOT_MODEL": "stand-in",
        },
        {},
        lambda path, text: call("create", path=path, file_text=text),
        lambda line: call("bash", command=line, description="run it"),
        lambda tool, **given: call(f"repotector-{tool}", **given),
    ),
    "opencode": Program(
        "run",
        {"OPENCODE_DISABLE_MODELS_FETCH": "1", "OPENCODE_DISABLE_DEFAULT_PLUGINS": "1"},
        {
            ".config/opencode/opencode.json": json.dumps(_OPENCODE_CONFIG),
            **opencode_packages(".config/opencode"),
        },
        lambda path, text: call("write", filePath=path, content=text),
        lambda line: call("bash", command=line, description="run it"),
        lambda tool, **given: call(f"repotector_{tool}", **given),
    ),
}
CHOSEN = os.environ.get("REAL_CLIENTS", "").split()


def prepare(name, repo):
    """Give the client a home in which it trusts the repository, and wire it as `init` advises."""
    if not CHOSEN:
        pytest.skip("tests/hooks/real/run installs the real clients and runs this")
    program, home = PROGRAMS[name], Path.home()
    files = {path: text.replace("ROOT", str(repo.path)) for path, text in program.home.items()}
    Repo(home).write(files)
    if "init --user" in repo.run("init", "--client", name).stdout:
        repo.run("init", "--user", "--client", name)
    if name == "opencode":
        repo.write(opencode_packages(".opencode"))
    repo.commit()


def converse(name, folder, steps):
    """What the model was sent before each of its steps."""
    program, home = PROGRAMS[name], Path.home()
    Repo(home).write({"script.json": steps})
    isolated = (need("unshare"), "--map-root-user", "--net", sys.executable, stand_in.__file__)
    kept = ("PATH", "HOME", "GIT_CONFIG_NOSYSTEM", "REPOTECTOR_HOOK_SECONDS")
    client = (need(name), *program.arguments.split(), "Go.")
    done = subprocess.run(
        [*isolated, home / "script.json", home / "requests.jsonl", *client],
        cwd=folder,
        env={variable: os.environ[variable] for variable in kept} | program.environment,
        capture_output=True,
        text=True,
    )
    assert done.returncode == 0, done.stdout + done.stderr
    requests = (home / "requests.jsonl").read_text().splitlines()
    assert len(requests) == len(steps), done.stdout + done.stderr
    return requests
