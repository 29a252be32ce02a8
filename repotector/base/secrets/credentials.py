"""Finds private keys, and passwords in URLs and connection strings."""

from __future__ import annotations

import re
from collections.abc import Iterator

from repotector.base.secrets.runs import places_of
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

_FIELDS_DISTANCE = 300
_NEXT_LITERAL = rb';"\s*+[+.&]?\s*+[$@f]?"'
_SERVER_WORDS = (b"server=", b"host=", b"source=", b"addr", b"dsn=", b"name=", b"://", b",password")
_SERVER = rb"(?:server|host(?:name|addr)?|data ?source|addr(?:ess)?|dsn)"
# A quote that closes the program's own string is not followed by a password and another quote.
_FIELD_VALUE = rb"(?:\\?\"(?=[^\s\"+]+\";?(?![\w\"]{2}))|['{])?([^;\"'`\s<}\\]{1,200}+)"
# How a style names its server, and how it writes a value. The group is the host, or the password.
_FIELD_STYLES = (
    (
        rb"(?<![\w.])%s=(?:tcp:)?\(?([\w.${}%%-]++)[^;\"'\s]*+(?: \d+)?;" % _SERVER,
        _FIELD_VALUE,
    ),
    (rb"; ?%s=(?:tcp:)?([\w.-]+)" % _SERVER, _FIELD_VALUE),
    (rb"(?<![\w+])(?!https?:)[a-z][\w+]*+://([\w.-]++)[^\s\"']*[?;&]p", rb"([^;&\"'`\s<]{1,200}+)"),
    (rb"(?<![\w.])(?:host|hostaddr)=([\w.-]++)(?: \w+=|[\"']|$)", rb"'?([^\"'`\s<]{1,200}+)"),
    (rb"(?<![\w.-])([\w.-]++):\d+,(?:\w+=\w+,)*password=", rb"([^,\"'`\s<]{1,200}+)"),
)
_CODE = rb"[A-Za-z_]\w*(?:\.[a-z_]\w*)+|[a-z]+(?:[A-Z][a-z]+)+|%\w+%|@\w+@?"
# The groups are the user, the password and the host.
_DRIVER_ADDRESSES = (
    (b"@tcp(", rb"(?<![\w/])(\w{1,100}+):([^\s/\"'`]{1,200})@tcp\(([\w.-]*)"),
    (b"jdbc:oracle:", rb"jdbc:oracle:\w+:(\w+)/([^\s@\"'`]{1,200})@/*([\w.-]*)"),
)

Login = tuple[bytes, bytes, int, int]
"""A user, a host, and where the password starts and ends."""


def find_private_keys(data: bytes) -> Iterator[Secret]:
    for mark, pattern in ((b"PRIVATE KEY", _PEM), (b"Private-Lines: ", _PUTTY)):
        for match in re.finditer(pattern, data) if mark in data else ():
            if is_random(match[1][:400]):
                is_whole = b"..." not in data[match.start(1) : match.end(1) + 8]
                yield Secret(PRIVATE_KEY, "private key", *match.span(1), is_whole)


def find_url_passwords(data: bytes) -> Iterator[Secret]:
    for match in re.finditer(_URL, data) if b"@" in data and b"://" in data else ():
        user, password, host = match.groups()
        if (certain := _certainty(user, password, host, shortest_random=10)) is not None:
            yield Secret(URL_PASSWORD, _URL_LABEL, *match.span(2), certain)


def find_connection_passwords(data: bytes) -> Iterator[Secret]:
    """Passwords in the connection strings of ADO.NET, ODBC, JDBC, libpq, Redis and Go."""
    for user, host, start, end in (*_in_fields(data), *_in_driver_addresses(data)):
        # Manuals are full of passwords for a local server that were made to look strong.
        certain = _certainty(user, data[start:end], host, shortest_random=16)
        if certain is not None:
            yield Secret(URL_PASSWORD, "password in a connection string", start, end, certain)


def _in_fields(data: bytes) -> Iterator[Login]:
    lowered = data.lower()
    for mark in (b"password=", b"pwd=", b"password = "):
        for at in places_of(mark, lowered):
            if at and lowered[at - 1] not in b";&?, \"'":
                continue
            before = lowered[max(at - _FIELDS_DISTANCE, 0) : at]
            if b';"' in before:
                before = re.sub(_NEXT_LITERAL, b";", before)
            before = before.rpartition(b"\n")[2]
            line = before + lowered[at : at + _FIELDS_DISTANCE].partition(b"\n")[0]
            if mark.endswith(b" "):
                # With spaces round its signs it looks like code, unless a name has a space too.
                if not any(name in line for name in (b"user id", b"data source")):
                    continue
                line = line.replace(b" = ", b"=")
            if not any(word in line for word in _SERVER_WORDS):
                continue
            for server_pattern, value_pattern in _FIELD_STYLES:
                server = re.search(server_pattern, line)
                value = server and re.compile(value_pattern).match(data, at + len(mark))
                if server and value and not re.fullmatch(_CODE, value[1]):
                    yield b"", server[1], *value.span(1)
                    break


def _in_driver_addresses(data: bytes) -> Iterator[Login]:
    for mark, pattern in _DRIVER_ADDRESSES if b"@" in data else ():
        for match in re.finditer(pattern, data) if mark in data else ():
            yield match[1], match[3], *match.span(2)


def _certainty(user: bytes, password: bytes, host: bytes, shortest_random: int) -> bool | None:
    """True if the password is surely real, False if it may be, and None if it surely is not."""
    if password == user or re.search(_TEMPLATE, password) or is_stand_in(password):
        return None
    plain = re.sub(rb"%[0-9A-Fa-f]{2}", b"%", password)
    if len(plain) < 4 or re.fullmatch(_STOCK_PASSWORD, plain.lower()):
        return None
    alphanumerics = re.sub(rb"[^A-Za-z0-9]", b"", plain)
    if len(alphanumerics) >= shortest_random and is_random(plain):
        return True
    if not alphanumerics or re.fullmatch(_UNREAL_HOST, host.lower()):
        return None
    is_mixed = not alphanumerics.isalpha() or not (plain.islower() or plain.istitle())
    return is_mixed and len(plain) >= 8
