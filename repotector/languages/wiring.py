"""How frameworks run code that no other code calls: by a name in a string, or for being there."""

from __future__ import annotations

import re
from collections.abc import Collection

from repotector.languages.registry import extension_of

_RUN_UNASKED = ("init", "TestMain", "default", "main", "__getattr__")

CONSTRUCTOR_NAMES = ("__init__", "__new__", "__post_init__", "constructor")

TEMPLATE_EXTENSIONS = ("html", "htm", "jinja", "jinja2", "j2", "txt", "xml", "json", "tmpl")
TEMPLATE_CODE = r"\{\{[^{}]*\}\}|\{%[^%]*%\}"

GLOBAL_SETUP_WORDS = ("INSTALLED_APPS", "MIDDLEWARE", "AppConfig")
"""A file that `may_set_up_everything` and spells one of these is loaded before any test."""

BY_COMPUTED_NAME = r"\bgetattr\(\s*(?:self|cls)\b|\bthis\[|\bsend\("
"""Code that picks a member of its own class by a name that it works out."""
BY_QUOTED_NAME = r"attr\(|getter\(|caller\("

_QUOTED_PATH = r"""["'](\w+(?:[.:]\w+)+)["']"""
_ROUTE_NAME = r"""\b(name|basename|endpoint|url_name)\s*=\s*["']([\w.:-]+)["']"""


def runs_unasked(name: str) -> bool:
    """Whether a language or a framework calls a top-level function of this name by itself."""
    return name in _RUN_UNASKED or name.startswith("pytest_")


def is_template(path: str) -> bool:
    """Text and data files are templates only in a folder that says so."""
    extension = extension_of(path)
    is_markup = extension in TEMPLATE_EXTENSIONS[:5]
    return is_markup or (extension in TEMPLATE_EXTENSIONS and "templates/" in path)


def may_set_up_everything(path: str) -> bool:
    return path.endswith(".py") and ("settings" in path or path.endswith("apps.py"))


def is_model_base(library: str) -> bool:
    """Whether a library's class is the base of an ORM's models."""
    return library.endswith((".Model", ".AbstractUser", ".DeclarativeBase", ".SQLModel"))


def module_name(path: str) -> str:
    """The dotted name by which a string can name this file. Empty if its language has none."""
    if not (path.endswith(".py") and path.isprintable()):
        return ""
    return path.removesuffix(".py").removesuffix("/__init__").replace("/", ".")


def quotes_dotted_name(line: str, full_names: Collection[str]) -> bool:
    """Whether a string spells one of these names, as settings and `mock.patch` do.

    The string names the module too, but may start below a source root.
    """
    written = (f".{each.replace(':', '.')}" for each in re.findall(_QUOTED_PATH, line))
    return any(f".{name}".endswith(each) for each in written for name in full_names)


def registers(decorators: str, modules: Collection[str]) -> bool:
    """Whether a decorator hands the definition to an object, as `@app.task` and `@receiver` do.

    One from a module, such as `@functools.cache`, only wraps it.
    """
    holders = re.findall(r"(?m)^\s*@(\w+)\.", decorators)
    is_known = re.search(r"(?m)^\s*@[\w.]*(?:receiver|register|task|hookimpl)", decorators)
    return bool(is_known) or not set(holders).issubset(modules)


def registered_names(name: str, decorators: str) -> set[str]:
    """The names by which a task, a command or a template's tag is called in a string."""
    given = re.findall(r"""(?:\(|name\s*=)\s*["']([\w.:-]+)["']""", decorators)
    return {name, name.replace("_", "-"), *given}


def route_name_patterns(declaration: str, handler: str) -> list[tuple[str, str]]:
    """A word and a pattern for each name that `reverse` or `url_for` may know a route by."""
    patterns = []
    for keyword, name in re.findall(_ROUTE_NAME, declaration):
        # A router names its routes `basename-list`, `basename-detail` and so on.
        ending = r"-[\w-]+" if keyword == "basename" else ""
        word = max(re.split(r"[.:-]", name), key=len)
        patterns.append((word, rf"""["':]{re.escape(name)}{ending}["']"""))
    if handler and not patterns:
        word = handler.rpartition(".")[2]
        patterns.append((word, rf"""url(?:_path)?_for\(\s*["'][\w.]*\b{re.escape(word)}["']"""))
    return patterns
