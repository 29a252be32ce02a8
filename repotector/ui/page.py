"""Joins the files in static/ into one page, which asks the network for nothing but its data."""

from __future__ import annotations

import base64
import hashlib
import json
import os
from pathlib import Path
from typing import Any

_STATIC = Path(__file__).with_name("static")
_START = 'import "app.js";'


def page(copy: dict[str, Any] | None = None, root: str = "") -> str:
    """The control room as one HTML page.

    With `copy`, the page shows that data and talks to no server. `root` keeps the drafts of
    repositories apart, if they are served on the same port.
    """
    modules = _in_script({"imports": {_name(file): _address(file) for file in _files("js")}})
    styles = "\n".join(file.read_text("utf-8") for file in _files("css"))
    policy = (
        f"default-src 'none'; script-src {_hash(modules)} {_hash(_START)} data:; "
        f"style-src {_hash(styles)}; img-src data:; base-uri 'none'; form-action 'none'; "
        # So the browser itself refuses to turn any text into markup.
        "require-trusted-types-for 'script'; trusted-types 'none'"
    )
    return (
        (_STATIC / "page.html")
        .read_text("utf-8")
        .format(
            policy=policy if copy else f"{policy}; connect-src 'self'",
            icon=_address(_STATIC / "icon.svg", "image/svg+xml"),
            styles=styles,
            modules=modules,
            copy=_in_script(copy),
            start=_START,
            repository=hashlib.sha256(os.fsencode(root)).hexdigest()[:12],
        )
    )


def _files(extension: str) -> list[Path]:
    return sorted(_STATIC.rglob(f"*.{extension}"))


def _name(file: Path) -> str:
    return file.relative_to(_STATIC).as_posix()


def _address(file: Path, media_type: str = "text/javascript") -> str:
    return f"data:{media_type};base64,{base64.b64encode(file.read_bytes()).decode()}"


def _in_script(data: object) -> str:
    """JSON that cannot close the element that holds it."""
    return json.dumps(data, separators=(",", ":")).replace("<", "\\u003c")


def _hash(text: str) -> str:
    return f"'sha256-{base64.b64encode(hashlib.sha256(text.encode()).digest()).decode()}'"
