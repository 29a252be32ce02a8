"""Extracts facts from Java files, and resolves the classes that they use."""

from repotector.languages.java.classes import resolve
from repotector.languages.java.syntax import extract

__all__ = ["extract", "resolve"]
