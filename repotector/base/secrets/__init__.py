"""Finds credentials in text, and takes them out of it."""

from repotector.base.secrets.finder import find_secrets
from repotector.base.secrets.redaction import redact, redact_file, redact_json
from repotector.base.secrets.secret import Secret

__all__ = ["Secret", "find_secrets", "redact", "redact_file", "redact_json"]
