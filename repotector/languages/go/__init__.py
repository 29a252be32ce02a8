"""Extracts facts from Go files, and resolves their packages and names."""

from repotector.languages.go.packages import resolve
from repotector.languages.go.syntax import extract

__all__ = ["extract", "resolve"]
