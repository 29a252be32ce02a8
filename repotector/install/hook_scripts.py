"""The command that gates a commit, as a part of a shell script or of lefthook's settings."""

from __future__ import annotations

import re
from typing import Any, NamedTuple

from repotector.install.parts import HASH, Hollows, newline_of

EVENTS = ("pre-commit", "pre-merge-commit")

# A crash or an older release exits with 1 too, so the verdict has to say so as well.
# There are no braces in it, because lefthook would take them for its own.
GATE = """sh -c '
  said=$(repotector gates --staged 2>&1)
  case "$?:$said" in
    1:*"verdict: fail"*) printf "%s\\n" "$said" >&2; exit 1 ;;
    0:*Warnings*) printf "%s\\n" "$said" >&2 ;;
    0:*) ;;
    *) printf "repotector could not check this commit: %s\\n" "$said" | head -n 1 >&2 ;;
  esac
'"""

_SHEBANG = "#!/bin/sh"
# Husky before 9 starts the script again from its second line.
_PREAMBLE = r"\ufeff?(#![^\n]*\n(\s*\. [^\n]*husky\.sh[^\n]*\n)?)?"


def is_shell(script: bytes) -> bool:
    if not script.startswith(b"#!"):
        return b"\0" not in script
    return re.match(rb"#![^\n]*[/ ](ba|da|k|z|a)?sh\b[^\n]*\n", script) is not None


class Script(NamedTuple):
    """Our lines go first, so that an `exec` or an `exit` below cannot skip them."""

    path: str
    then: str = ""
    """A further line to run once the gates have passed."""

    @property
    def snippet(self) -> str:
        return HASH.around(f"{GATE} || exit 1\n{self.then}".rstrip())

    def add(self, text: str) -> str:
        newline = newline_of(text)
        block = self.snippet.replace("\n", newline)
        if spans := HASH.spans(text):
            return text[: spans[0][0]] + block + text[spans[0][1] :]
        text = text or _SHEBANG + newline
        spot = next(re.finditer(_PREAMBLE, text)).end()
        return text[:spot] + block + newline + text[spot:]

    def remove(self, text: str, hollows: Hollows) -> str:
        rest = _without_blocks(text)
        return hollows.get("", "") if rest != text and rest.strip() == _SHEBANG else rest

    def hollows(self, text: str) -> Hollows:
        return {"": text} if text.strip() in ("", _SHEBANG) else {}


class Lefthook(NamedTuple):
    """Lefthook replaces any hook file but its own, so the gate has to be one of its commands."""

    path: str

    @property
    def snippet(self) -> str:
        return self.add("").rstrip()

    def add(self, text: str) -> str:
        text = _without_blocks(text)
        lacking = newline_of(text) if text and not text.endswith("\n") else ""
        text += lacking
        expected = _load(text)
        for event in EVENTS:
            text = _insert(text, event)
            hook = expected.get(event) or {}
            commands = {**(hook.get("commands") or {}), "repotector": {"run": GATE}}
            expected[event] = {**hook, "commands": commands}
            if _load(text) != expected:
                raise ValueError("its layout leaves no safe place for one more command")
        return text.removesuffix(lacking)

    def remove(self, text: str, hollows: Hollows) -> str:
        return _without_blocks(text)

    def hollows(self, text: str) -> Hollows:
        return {} if text else {"": ""}


def _without_blocks(text: str) -> str:
    for start, end in reversed(HASH.spans(text)):
        _, line_end, following = text[end:].partition("\n")
        before = text[:start] if line_end else text[:start].removesuffix(newline_of(text))
        text = before + _keys_in_use(text[start:end], following) + following
    return text


def _keys_in_use(block: str, following: str) -> str:
    """The keys that we opened, and under which the user has put settings since."""
    below = re.search(r"(?m)^( *)[^\s#]", following)
    keys = re.finditer(rf"(?m)^( *)({'|'.join(EVENTS)}|commands):\r?\n", block)
    return "".join(key[0] for key in keys if below and len(key[1]) < len(below[1]))


def _insert(text: str, event: str) -> str:
    """Put the command under the deepest of its keys that the file has."""
    import yaml

    keys, node = [event, "commands", "repotector"], yaml.compose(text, yaml.SafeLoader)
    lines, indent = text.removeprefix("\ufeff").splitlines(keepends=True), 0
    spot = len(lines)
    while isinstance(node, yaml.MappingNode) and keys[1:]:
        found = [pair for pair in node.value if pair[0].value == keys[0]]
        if not found:
            break
        (key, node), keys = found[0], keys[1:]
        has_children = isinstance(node, yaml.MappingNode) and node.value
        indent = node.value[0][0].start_mark.column if has_children else key.start_mark.column + 2
        spot = key.start_mark.line + 1
    rows = ["  " * depth + f"{key}:" for depth, key in enumerate(keys)]
    rows += ("  " * len(keys) + row for row in ["run: |-", *(f"  {r}" for r in GATE.split("\n"))])
    block = HASH.around("\n".join(rows)).split("\n")
    lines[spot:spot] = (" " * indent + row + newline_of(text) for row in block)
    return "\ufeff" * text.startswith("\ufeff") + "".join(lines)


def _load(text: str) -> dict[str, Any]:
    import yaml

    try:
        settings = yaml.safe_load(text) or {}
    except (yaml.YAMLError, RecursionError) as error:
        raise ValueError(f"it cannot be edited as YAML: {error}") from None
    hooks = [settings.get(event) or {} for event in EVENTS] if isinstance(settings, dict) else [[]]
    if not all(isinstance(h, dict) and isinstance(h.get("commands") or {}, dict) for h in hooks):
        raise ValueError("it is not laid out as lefthook's settings are")
    return dict(settings)
