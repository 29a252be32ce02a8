"""Finds credentials in text, and takes them out of it."""

from repotector.base.secrets.finder import find_secrets, redact
from repotector.base.secrets.secret import Secret

__all__ = ["Secret", "find_secrets", "redact"]
