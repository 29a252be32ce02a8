"""Asks for TLS on the way to a database on another machine.

Left alone, libpq falls back to plain text whenever the server, or someone between, declines TLS.
"""

from __future__ import annotations

from collections.abc import Mapping
from ipaddress import ip_address

from psycopg.pq import Conninfo

_ENCRYPTED_MODES = ("require", "verify-ca", "verify-full")


def tls_default(given: Mapping[str, str]) -> dict[str, str]:
    """The setting to add to those that a URL gives. None, if the URL makes its own choice."""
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
    """No host, a folder and a name that starts with @ all stand for a Unix socket."""
    if host.lower() in ("", "localhost") or host.startswith(("/", "@")):
        return True
    try:
        return ip_address(host).is_loopback
    except ValueError:
        return False
