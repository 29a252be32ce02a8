"""Extracts facts from Rust files, and resolves their modules and paths."""

from repotector.languages.rust.paths import resolve
from repotector.languages.rust.syntax import extract

__all__ = ["extract", "resolve"]
