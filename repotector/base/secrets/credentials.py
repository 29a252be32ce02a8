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

_URL = rb"://([^\s/:@,\"'`]{0,100}):([^\s/\"'`]{1,200})@([\w.-]+|\[[0-9a-f:]+\]|[$%{])"
_URL_LABEL = "password in a URL"
_TEMPLATE = rb"[{}<>\[\]()|\\,]|^[$:#]\D|^%[^0-9]|^[A-Z_]+$|\*\*|%20|\xe2\x80"
_STOCK_PASSWORD = (
    rb"(?:my|your|the|some|db|test|super|top|user|admin|root|proxy|new|[_-])*"
    rb"(?:p[a4@%][s$5]{2}(?:w[o0]?r?d)?|pwd?|s[e3]cr[e3]t|token|key|test|admin|root|guest|user"
    rb"|foo|ba[rz]|tiger|postgres|mysql|redis|x-oauth-basic|api_?(?:key|token)|abc)?[\d_!-]{0,6}"
    rb"|[a-z]+(?:[_-][a-z]+)*[_-](?:password|pass|pwd|secret|token|key)\d?"
)
_UNREAL_HOST = (
    rb"[^.]*|127\..*|0\.0\.0\.0|(?:.*\.)?(?:example(?:\.\w+)?|test|invalid|local(?:host)?)"
)


def find_private_keys(data: bytes) -> Iterator[Secret]:
    for mark, pattern in ((b"PRIVATE KEY", _PEM), (b"Private-Lines: ", _PUTTY)):
        for match in re.finditer(pattern, data) if mark in data else ():
            if is_random(match[1][:400]):
                is_whole = b"..." not in data[match.start(1) : match.end(1) + 8]
                yield Secret(PRIVATE_KEY, "private key", *match.span(1), is_whole)


def find_url_passwords(data: bytes) -> Iterator[Secret]:
    for match in re.finditer(_URL, data) if b"@" in data and b"://" in data else ():
        user, password, host = match.groups()
        if password == user or re.search(_TEMPLATE, password) or is_stand_in(password):
            continue
        plain = re.sub(rb"%[0-9A-Fa-f]{2}", b"%", password)
        if len(plain) < 4 or re.fullmatch(_STOCK_PASSWORD, plain.lower()):
            continue
        alphanumerics = re.sub(rb"[^A-Za-z0-9]", b"", plain)
        if len(alphanumerics) >= 10 and is_random(plain):
            yield Secret(URL_PASSWORD, _URL_LABEL, *match.span(2))
        elif alphanumerics and not re.fullmatch(_UNREAL_HOST, host.lower()):
            is_mixed = not alphanumerics.isalpha() or not (plain.islower() or plain.istitle())
            yield Secret(URL_PASSWORD, _URL_LABEL, *match.span(2), is_mixed and len(plain) >= 8)
