"""What `cargo check` says of the packages around some files, without their dependencies."""

from __future__ import annotations

import json
import tomllib
from pathlib import Path
from typing import Any

from benchmarks.truth import toolchains
from benchmarks.truth.compilers import Complaint

ENDINGS = (".rs",)

_MISSING = {
    *("E0405", "E0412", "E0422", "E0425", "E0432", "E0433", "E0531", "E0583"),  # names
    *("E0026", "E0559", "E0560", "E0599", "E0609"),  # members
    *("E0023", "E0027", "E0061", "E0063"),  # arguments and fields
    *("E0004", "E0046", "E0050", "E0407"),  # the arms of a match, and the items of a trait
}


def complaints(checkout: Path, paths: list[str]) -> list[Complaint]:
    homes = {
        next((it for it in Path(path).parents if (checkout / it / "Cargo.toml").exists()), None)
        for path in paths
    }
    return [each for home in homes if home for each in _in_package(checkout, home)]


def _in_package(checkout: Path, home: Path) -> list[Complaint]:
    manifest = checkout / home / "Cargo.toml"
    original = manifest.read_text("utf-8")
    if (
        "package" not in (settings := tomllib.loads(original))
        or not (checkout / home / "src").is_dir()
    ):
        return []
    manifest.write_text(_standing_alone(settings), "utf-8")
    options = ("--offline", "--tests", "--examples", "--keep-going", "--message-format=json")
    done = toolchains.cargo(manifest.parent, "check", *options)
    manifest.write_text(original, "utf-8")
    rows = [json.loads(line) for line in done.stdout.splitlines() if line.startswith("{")]
    errors = [row["message"] for row in rows if row.get("message", {}).get("level") == "error"]
    if done.returncode and not errors:
        raise RuntimeError(done.stderr)
    return [
        Complaint(str(home / span["file_name"]), each["message"], code in _MISSING)
        for each in errors
        for span in each["spans"][:1]
        for code in [(each["code"] or {}).get("code")]
    ]


def _standing_alone(settings: dict[str, Any]) -> str:
    """A manifest with the package's features, and no dependency, build script or workspace."""
    package, features = settings["package"], settings.get("features", {})
    edition = package.get("edition", "2015")
    lines = [
        "[workspace]\n[package]\nbuild = false",
        f'name = "{package["name"]}"',
        f'edition = "{edition if isinstance(edition, str) else 2021}"',
        "[features]",
    ]
    for name, needs in features.items():
        lines.append(f'"{name}" = {json.dumps([each for each in needs if each in features])}')
    return "\n".join(lines)
