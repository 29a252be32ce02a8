"""Asks for TLS on the way to a database on another machine.

Left alone, libpq falls back to plain text whenever the server, or someone between, declines TLS.
"""

from __future__ import annotations

from collections.abc import Mapping
from ipaddress import ip_address

from psycopg.pq import Conninfo

_ENCRYPTED_MODES = ("require", "verify-ca", "verify-full")


def tls_default(given: Mapping[str, str]) -> dict[str, str]:
    """The TLS setting to add to those in a URL.

    It is empty if the user has chosen a mode already, or if the database is on this machine.
    """
    if "sslmode" in given or "service" in given:
        return {}
    # These come from PGHOST, PGSSLMODE and the like.
    inherited = {e.keyword.decode(): e.val.decode() for e in Conninfo.get_defaults() if e.val}
    settings = {**inherited, **given}
    # Trusting the system's certificates implies verify-full.
    if settings.get("sslmode") in _ENCRYPTED_MODES or settings.get("sslrootcert") == "system":
        return {}
    hosts = (settings.get("hostaddr") or settings.get("host", "")).split(",")
    return {} if all(map(_is_this_machine, hosts)) else {"sslmode": "require"}


def _is_this_machine(host: str) -> bool:
    """Whether the host is local. An empty host, a folder and `@name` all mean a Unix socket."""
    if host.lower() in ("", "localhost") or host.startswith(("/", "@")):
        return True
    try:
        return ip_address(host).is_loopback
    except ValueError:
        return False
