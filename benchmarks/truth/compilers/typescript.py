"""What tsc says of TypeScript files, with React's types and none of the other dependencies."""

from __future__ import annotations

import json
import re
import subprocess
import tempfile
from pathlib import Path

from benchmarks.common import git
from benchmarks.truth import toolchains
from benchmarks.truth.compilers import Complaint

ENDINGS = (".ts", ".tsx", ".mts", ".cts")
PACKAGES = ("typescript@7.1.2", "@types/react@19.3.4")

_NO_NAME = {2304, 2305, 2307, 2459, 2460, 2503, 2552, 2613, 2614, 2694, 2724, 1192, 18004}
_NO_MEMBER = {2339, 2551, 2353, 2561, 2515, 2654, 2739, 2740, 2741}
_NO_ARGUMENT = {2554, 2555, 2575}
# These say that two types differ, and only the last line of the message says how.
_MISMATCH = {2322, 2345, 2420, 2769, 1360}
_LACKS = re.compile(r"is missing in type|is missing the following|does not exist (on|in) type")
_ERROR = re.compile(r"^(.+?)\(\d+,\d+\): error TS(\d+): (.*(?:\n .*)*)", re.MULTILINE)
_ALIAS = re.compile(r'"([^"\n]+)":\s*\[\s*"([^"\n]+)"')
_OPTIONS = {
    **dict.fromkeys(("noEmit", "strict", "skipLibCheck", "allowImportingTsExtensions"), True),
    **dict.fromkeys(("experimentalDecorators", "resolveJsonModule", "allowJs"), True),
    "noImplicitAny": False,
    "module": "preserve",
    "target": "esnext",
    "jsx": "react-jsx",
    "types": [],
}


def complaints(checkout: Path, paths: list[str]) -> list[Complaint]:
    """The options are our own, since this compiler refuses many that older projects set."""
    modules = toolchains.node_modules(*PACKAGES)
    (tsc,) = modules.glob("@typescript/*/lib/tsc")
    react = {"react": [f"{modules}/@types/react"], "react/*": [f"{modules}/@types/react/*"]}
    settings = {
        "compilerOptions": {**_OPTIONS, "paths": react | _packages(checkout) | _aliases(checkout)},
        "files": [str(checkout / path) for path in paths],
    }
    with tempfile.TemporaryDirectory() as folder:
        config = Path(folder, "tsconfig.json")
        config.write_text(json.dumps(settings), "utf-8")
        command = [tsc, "--project", config, "--pretty", "false", "--singleThreaded"]
        done = subprocess.run(command, cwd=checkout, env={}, capture_output=True, text=True)
    errors = _ERROR.findall(done.stdout.replace(f"{checkout}/", ""))
    if done.returncode and (not errors or errors[0][0].endswith("tsconfig.json")):
        raise RuntimeError(done.stdout + done.stderr)
    return [
        Complaint(path, f"[TS{code}] {message}", _is_missing(int(code), message))
        for path, code, message in errors
    ]


def _is_missing(code: int, message: str) -> bool:
    if code in _MISMATCH:
        return bool(_LACKS.search(message.rpartition("\n")[2]))
    return code in _NO_NAME | _NO_MEMBER | _NO_ARGUMENT


def _packages(checkout: Path) -> dict[str, list[str]]:
    """Each package of the workspace, at its sources."""
    paths = {}
    for manifest in git(checkout, "ls-files", "packages/*/package.json").splitlines():
        folder = (checkout / manifest).parent
        name = re.search(r'"name":\s*"([^"]+)"', (checkout / manifest).read_text("utf-8"))
        if name and manifest.count("/") == 2:
            paths[name[1]] = [f"{folder}/src/index", f"{folder}/index"]
            paths[f"{name[1]}/*"] = [f"{folder}/src/*", f"{folder}/*"]
    return paths


def _aliases(checkout: Path) -> dict[str, list[str]]:
    """The `paths` of the tsconfig.json at the root."""
    config = checkout / "tsconfig.json"
    text = config.read_text("utf-8") if config.is_file() else ""
    aliases = _ALIAS.findall(text.partition('"paths"')[2].partition("}")[0])
    return {alias: [str(checkout / target)] for alias, target in aliases}
