"""JavaScript and TypeScript, and the script blocks of Vue, Svelte and Astro."""

from repotector.languages.javascript.imports import resolve
from repotector.languages.javascript.syntax import extract

__all__ = ["extract", "resolve"]
