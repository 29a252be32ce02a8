"""Finds private keys, and passwords in URLs."""

from __future__ import annotations

import re
from collections.abc import Iterator

from repotector.base.secrets.secret import Secret, is_random, is_stand_in

PRIVATE_KEY, URL_PASSWORD = "private-key", "url-credentials"

# Between lines of a key, source code puts quotes, escapes, operators and comment marks.
_GAP = rb"(?:\\+[nr]|[\s\"'`,;#*>.\\]|\+(?=\s|[\"'])|//(?=\s)){0,200}+"
_PEM = (
    rb"-----BEGIN [A-Z0-9 ]{0,20}PRIVATE KEY(?: BLOCK)?-----"
    rb"(?:%s[A-Za-z-]{4,12}: [^\n\\]{1,100}+){0,4}"
    rb"%s((?:[A-Za-z0-9+/]|\\/){40,}+=*(?:%s(?:[A-Za-z0-9+/=]|\\/)++)*+)"
) % (_GAP, _GAP, _GAP)
_PUTTY = rb"Private-Lines: \d+\s+((?:[A-Za-z0-9+/=]{20,}+\s*)++)"

_URL = rb"://([^\s/:@\"'`]{0,100}):([^\s/@\"'`]{1,200})@([\w.-]+|\[[0-9a-f:]+\]|[$%{])"
_TEMPLATE = rb"[{}<>\[\]()|\\]|^[$%:#]\D|^[A-Z_]+$|\.\.\.|\*\*|^%s|\xe2\x80"
_WEAK_PASSWORD = (
    rb"(?:my|your|the|some|db|test|super|top|user|admin|root|proxy|new|[_-])*"
    rb"(?:p(?:[a4@]|%40)[s$5]{2}(?:w[o0]?r?d)?|pwd?|s[e3]cr[e3]t|token|key|test|admin|root|guest"
    rb"|user|foo|ba[rz]|postgres|mysql|redis|x-oauth-basic|api_?(?:key|token)|abc)?[\d_!-]{0,6}"
)
_UNREAL_HOST = (
    rb"[^.]*|127\..*|0\.0\.0\.0|(?:.*\.)?(?:example(?:\.\w+)?|test|invalid|local(?:host)?)"
)


def find_private_keys(data: bytes) -> Iterator[Secret]:
    for mark, pattern in ((b"PRIVATE KEY", _PEM), (b"Private-Lines: ", _PUTTY)):
        for match in re.finditer(pattern, data) if mark in data else ():
            if is_random(match[1][:400]):
                yield Secret(PRIVATE_KEY, "private key", *match.span(1))


def find_url_passwords(data: bytes) -> Iterator[Secret]:
    for match in re.finditer(_URL, data) if b"@" in data and b"://" in data else ():
        user, password, host = match.groups()
        if len(password) < 4 or password == user or is_stand_in(password):
            continue
        if re.search(_TEMPLATE, password) or re.fullmatch(_WEAK_PASSWORD, password.lower()):
            continue
        is_real_host = not re.fullmatch(_UNREAL_HOST, host.lower())
        is_strong = len(password) >= 10 and (is_random(password) or _kinds(password) >= 3)
        if is_strong or is_real_host:
            certain = is_strong or _kinds(password) >= 2
            yield Secret(URL_PASSWORD, "password in a URL", *match.span(2), certain)


def _kinds(password: bytes) -> int:
    kinds = (rb"[a-z]", rb"[A-Z]", rb"\d", rb"[^\w%.-]")
    return sum(re.search(kind, re.sub(rb"%\w\w", b"", password)) is not None for kind in kinds)
