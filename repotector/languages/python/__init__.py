"""Extracts facts from Python files, and resolves their imports."""

from repotector.languages.python.imports import resolve
from repotector.languages.python.syntax import extract

__all__ = ["extract", "resolve"]
