"""Asks for TLS on the way to a database on another machine.

Left alone, libpq falls back to plain text whenever the server, or someone between, declines TLS.
"""

from __future__ import annotations

import os
import re
from collections.abc import Mapping

_ENCRYPTED_MODES = ("require", "verify-ca", "verify-full")
_INHERITED = ("host", "hostaddr", "sslmode", "sslrootcert")


def tls_default(given: Mapping[str, str]) -> dict[str, str]:
    """The TLS setting to add to those in a URL.

    It is empty if the user has chosen a mode already, or if the database is on this machine.
    """
    if "sslmode" in given or "service" in given:
        return {}
    inherited = {key: os.environ.get(f"PG{key.upper()}", "") for key in _INHERITED}
    settings = {**inherited, **_default_service(), **given}
    # Trusting the system's certificates implies verify-full.
    if settings.get("sslmode") in _ENCRYPTED_MODES or settings.get("sslrootcert") == "system":
        return {}
    hosts = (settings.get("hostaddr") or settings.get("host", "")).split(",")
    return {} if all(map(_is_this_machine, hosts)) else {"sslmode": "require"}


def _default_service() -> Mapping[str, str]:
    """The settings of the service that PGSERVICE names, which go before the other variables."""
    if not (name := os.environ.get("PGSERVICE")):
        return {}
    from configparser import ConfigParser, Error

    own = os.path.expanduser("~/.pg_service.conf")
    if os.name == "nt":
        own = os.path.expandvars(r"%APPDATA%\postgresql\.pg_service.conf")
    shared = os.path.join(os.environ.get("PGSYSCONFDIR", "/etc"), "pg_service.conf")
    for file in (os.environ.get("PGSERVICEFILE", own), shared):
        services = ConfigParser(interpolation=None, strict=False)
        try:
            services.read(file, encoding="latin-1")
        except Error:
            break
        if name in services:
            return services[name]
    return {"host": "a host that is not known"}


def _is_this_machine(host: str) -> bool:
    """Whether the host is local. An empty host, a folder and `@name` all mean a Unix socket."""
    is_loopback = re.fullmatch(r"(?a)127(\.\d+){3}", host) or host.lower() in ("localhost", "::1")
    return bool(is_loopback) or host[:1] in ("", "/", "@")
