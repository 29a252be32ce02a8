"""What is wrong with a TOML text. A repeated key makes it invalid."""

from __future__ import annotations

import re
import tomllib

from repotector.base.text import decode
from repotector.languages.settings import parse_toml
from repotector.languages.validity.flaw import INVALID, UNDECIDED, Flaw

_REPEATS = ("Cannot overwrite", "Cannot declare", "Cannot redefine", "Cannot mutate", "Duplicate")


def flaws_in(source: bytes) -> list[Flaw]:
    text = decode(source)
    try:
        parse_toml(text)
    except tomllib.TOMLDecodeError as error:
        complaint, _, place = str(error).rpartition(" (at ")
        line = re.match(r"line (\d+)", place)
        if complaint.startswith(_REPEATS):
            complaint = "a key or a table is repeated"
        elif _is_newer_toml(text):
            return []
        return [Flaw(INVALID, int(line[1]) if line else text.rstrip().count("\n") + 1, complaint)]
    except ValueError:
        return [Flaw(UNDECIDED)]
    return []


def _is_newer_toml(text: str) -> bool:
    """Whether the text is valid TOML 1.1, which the standard library may not know.

    That version lets an inline table span lines.
    """
    import tomlkit
    from tomlkit.exceptions import TOMLKitError

    try:
        tomlkit.parse(text)
    except (TOMLKitError, ValueError):
        return False
    return True
