"""C and C++."""

from repotector.languages.c.includes import resolve
from repotector.languages.c.syntax import extract

__all__ = ["extract", "resolve"]
