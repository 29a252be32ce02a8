"""Redacts any value that is named like a secret. For text that we show or store, not for gates."""

import re

_CALLED_SECRET = (
    r"(?i)((?:secret|token|passw(?:or)?d|passphrase|credentials?|(?:api|secret|private|access)_?key)"
    r"[\"']?[ \t]*(?::[ \t]*\w+[ \t]*=|:=|=>|[:=])[ \t]*)"
)
QUOTED = r"""(?:"[^"\n]+"|'[^'\n]+')"""
REST_OF_LINE = r"\S.*"
_ASSIGNED = r"(?:(?<==)|(?<== ))[^\s=]\S*"
# After a colon, a plain word is just the sentence going on.
_NO_PLAIN_WORD = r"(?=\S{0,80}\d)\S{6,}"
IN_PROSE = rf"""(?!["']?\[redacted)(?:{QUOTED}|{_ASSIGNED}|{_NO_PLAIN_WORD})"""


def redact_named(text: str, value: str) -> str:
    """`value` is the pattern of what follows the name in this kind of text."""
    return re.sub(_CALLED_SECRET + value, r"\1[redacted]", text)
