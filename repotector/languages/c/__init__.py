"""Extracts facts from C and C++ files, and resolves their includes."""

from repotector.languages.c.includes import resolve
from repotector.languages.c.syntax import extract

__all__ = ["extract", "resolve"]
