"""Prints the routes that a Python application's own framework has.

    python framework_routes.py django config.settings
    python framework_routes.py flask 'shop:create_app()'
    python framework_routes.py fastapi app.main:app

Run it in the application's folder, with the application's own interpreter. It imports the
application, so run it only on code that you trust.
"""

from __future__ import annotations

import json
import os
import sys
from collections.abc import Iterator
from contextlib import redirect_stdout
from importlib import import_module
from typing import Any

Row = tuple[str, str]


def _django(settings: str) -> Iterator[Row]:
    os.environ["DJANGO_SETTINGS_MODULE"] = settings
    import_module("django").setup()
    waiting = [("/", each) for each in import_module("django.urls").get_resolver().url_patterns]
    for prefix, entry in waiting:
        path = str(entry.pattern)
        if type(entry.pattern).__name__ == "RegexPattern":
            # As Django's own documentation pages show it.
            path = import_module("django.contrib.admindocs.views").simplify_regex(path)[1:]
        path = prefix + path
        if not hasattr(entry, "url_patterns"):
            # Django has no methods, but an extra action of the REST framework does.
            is_extra = "name" in getattr(entry.callback, "initkwargs", ())
            methods = getattr(entry.callback, "actions", ["any"]) if is_extra else ["any"]
            yield from ((method.upper(), path) for method in methods)
        elif entry.app_name != "admin":
            waiting += ((path, each) for each in entry.url_patterns)


def _application(name: str) -> Any:
    module, _, expression = name.partition(":")
    return eval(expression, vars(import_module(module)))


def _flask(name: str) -> Iterator[Row]:
    for rule in _application(name).url_map.iter_rules():
        yield from ((method, rule.rule) for method in rule.methods - {"HEAD", "OPTIONS"})


def _fastapi(name: str) -> Iterator[Row]:
    for path, item in _application(name).openapi()["paths"].items():
        yield from ((method.upper(), path) for method in item)


def main() -> None:
    framework, name = sys.argv[1:]
    sys.path[0] = os.getcwd()
    with redirect_stdout(sys.stderr):
        rows = set({"django": _django, "flask": _flask, "fastapi": _fastapi}[framework](name))
    print(json.dumps(sorted(rows)))


if __name__ == "__main__":
    main()
