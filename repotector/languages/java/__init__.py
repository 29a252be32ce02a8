"""Java."""

from repotector.languages.java.classes import resolve
from repotector.languages.java.syntax import extract

__all__ = ["extract", "resolve"]
