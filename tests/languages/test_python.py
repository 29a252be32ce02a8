import hashlib

import pytest

RESOLVED = {
    "relative": (
        {
            "pkg/__init__.py": "",
            "pkg/a.py": "from . import b\nfrom .sub.c import x",
            "pkg/b.py": "",
            "pkg/sub/__init__.py": "from .. import name",
            "pkg/sub/c.py": "from ..b import *",
        },
        {
            ("pkg/a.py", "pkg/b.py"),
            ("pkg/a.py", "pkg/sub/c.py"),
            ("pkg/sub/__init__.py", "pkg/__init__.py"),
            ("pkg/sub/c.py", "pkg/b.py"),
        },
    ),
    "submodule in a src layout": (
        {
            "src/pkg/__init__.py": "",
            "src/pkg/core/__init__.py": "",
            "src/pkg/core/helper.py": "",
            "tests/t.py": "from pkg.core import helper",
        },
        {("tests/t.py", "src/pkg/core/helper.py")},
    ),
    "namespace package, inside a function": (
        {"src/pkg/core/helper.py": "", "tests/t.py": "def f():\n    from pkg.core import helper"},
        {("tests/t.py", "src/pkg/core/helper.py")},
    ),
    "a library's namesake inside a namespace package": (
        {
            "redis-hooks/pyproject.toml": "",
            "redis-hooks/src/acme/hooks/redis/__init__.py": "import redis\nfrom acme import core",
            "redis-hooks/src/acme/hooks/redis/pool.py": "from redis.client import Redis",
            "core/pyproject.toml": "",
            "core/src/acme/core/__init__.py": "",
        },
        {("redis-hooks/src/acme/hooks/redis/__init__.py", "core/src/acme/core/__init__.py")},
    ),
    "a library's namesake in an application without __init__.py": (
        {
            "app/main.py": "from app.services import cache",
            "app/services/cache.py": "from redis import Redis",
            "app/services/redis.py": "",
        },
        {("app/main.py", "app/services/cache.py")},
    ),
    "a folder that a script puts on the path, and that is also imported by name": (
        {
            "tools/run.py": "#!/usr/bin/env python\nimport tools.a",
            "tools/a.py": "import b",
            "tools/b.py": "",
        },
        {("tools/run.py", "tools/a.py"), ("tools/a.py", "tools/b.py")},
    ),
    "a package in a plain folder of its own name": (
        {"shop/shop/__init__.py": "", "shop/shop/a.py": "import shop.b", "shop/shop/b.py": ""},
        {("shop/shop/a.py", "shop/shop/b.py")},
    ),
    "comments, strings and namesakes": (
        {
            "a.py": '# import b\ns = "import b"\n"""\nfrom b import f\n"""\nf()',
            "b.py": "def f(): ...",
        },
        set(),
    ),
    "several projects": (
        {
            "libs/db/pyproject.toml": "",
            "libs/db/src/db/__init__.py": "",
            "libs/db/tests/__init__.py": "",
            "apps/web/setup.py": "",
            "apps/web/tests/__init__.py": "",
            "apps/web/tests/test_a.py": "import db, tests",
        },
        {
            ("apps/web/tests/test_a.py", "libs/db/src/db/__init__.py"),
            ("apps/web/tests/test_a.py", "apps/web/tests/__init__.py"),
        },
    ),
    "one namespace over two projects": (
        {
            "a/pyproject.toml": "",
            "a/acme/one.py": "from acme import two",
            "b/pyproject.toml": "",
            "b/acme/two.py": "",
        },
        {("a/acme/one.py", "b/acme/two.py")},
    ),
    "a declared root": (
        {
            "pyproject.toml": '[tool.setuptools.packages.find]\nwhere = ["python"]',
            "python/pkg/__init__.py": "",
            "tools/x.py": "import pkg",
        },
        {("tools/x.py", "python/pkg/__init__.py")},
    ),
    "a script beside its module": (
        {
            "scripts/run.py": "import helpers",
            "scripts/helpers.py": "",
            "other/x.py": "import helpers",
        },
        {("scripts/run.py", "scripts/helpers.py")},
    ),
    "the standard library is not a sibling": (
        {
            "pkg/__init__.py": "",
            "pkg/io.py": "",
            "pkg/redis.py": "",
            "pkg/a.py": "import io, redis",
        },
        set(),
    ),
    "a package beats a module": (
        {"a.py": "import b", "b.py": "", "b/__init__.py": ""},
        {("a.py", "b/__init__.py")},
    ),
    "a file as Windows saves it": (
        {"a.py": b"\xef\xbb\xbfimport b\r\n", "b.py": "", "c.py": "import b\n".encode("utf-16")},
        {("a.py", "b.py"), ("c.py", "b.py")},
    ),
}


@pytest.mark.parametrize(("files", "edges"), RESOLVED.values(), ids=RESOLVED)
def test_edges(repo, files, edges):
    assert repo.write(files).edges() == edges


def test_edges_say_how_they_are_made(repo):
    repo.write(dict.fromkeys(["t.py", "d.py", "g.py", "both.py"], ""))
    repo.write(
        {
            "a.py": """
                import both
                if typing.TYPE_CHECKING:
                    import t, both
                def f():
                    import d
                try:
                    import g
                except ImportError:
                    pass
            """
        }
    )
    flags = {edge["to"]: set(edge["flags"]) - {"re-export"} for edge in repo.json("graph")["edges"]}
    assert flags == {
        "t.py": {"type-only"},
        "d.py": {"deferred"},
        "g.py": {"guarded"},
        "both.py": set(),
    }


def test_facts_of_a_file(repo):
    repo.write({"pkg/__init__.py": "", "pkg/tax.py": "def rate(): ..."})
    repo.write(
        {
            "pkg/cart.py": '''
                """The shopping cart. More words."""
                import requests
                from .tax import rate as tax_rate
                from .gone import x
                LIMIT: int = 10
                class Cart(Base):
                    @property
                    def total(self, *,
                              net=False) -> int:  # why
                        def inner(): ...
                def _private(): ...
            '''
        }
    )
    row = repo.atlas()["pkg/cart.py"]
    assert (row["language"], row["kind"], row["purpose"]) == (
        "python",
        "source",
        "The shopping cart.",
    )
    assert [tuple(each.values()) for each in row["definitions"]] == [
        ("LIMIT", "variable", 5, 5, "LIMIT: int"),
        ("Cart", "class", 6, 10, "class Cart(Base)"),
        ("Cart.total", "method", 7, 10, "def total(self, *, net=False) -> int"),
        ("_private", "function", 11, 11, "def _private()"),
    ]
    assert row["exports"] == ["LIMIT", "Cart"]
    assert [(each["path"], each["names"]) for each in row["imports"]] == [("pkg/tax.py", ["rate"])]
    assert row["unresolved"] == [{"specifier": ".gone", "line": 4}]
    assert row["external"] == ["requests"]


def test_a_key_in_a_signature_or_docstring_is_not_stored(repo):
    key = "ghp_" + hashlib.sha256(b"seed").hexdigest()[:36]
    repo.write({"a.py": f'"""Use {key} here"""\ndef login(token="{key}"): ...'})
    assert "def login(token=" in repo.atlas()["a.py"]["definitions"][0]["signature"]
    stored = (file.read_bytes() for file in repo.path.glob(".*/**/*") if file.is_file())
    assert not any(key.encode() in content for content in stored)


def test_syntax_newer_than_the_grammar_parses_cleanly(repo):
    source = """
        lazy from b import x
        type Pair[T = int] = list[T]
        class Cart[T: str = str, **P = [int], *Ts = *tuple[int]]:
            def total[U = int](self, tax=1): ...
    """
    row = repo.write({"a.py": source, "b.py": "x = 1"}).atlas()["a.py"]
    assert row["state"] == "parsed"
    assert "deferred" in row["imports"][0]["flags"]
    assert row["definitions"][-1]["signature"] == "def total[U = int](self, tax=1)"


def test_a_namespace_is_spread_over_projects(repo):
    files = {f"{each}/pyproject.toml": "" for each in ("app", "tax", "till")}
    files |= {"tax/acme/shop/tax/__init__.py": "", "till/acme/shop/till.py": ""}
    files |= {"app/a.py": "from acme.shop import tax, other", "app/b.py": "import acme.shop.till"}
    assert repo.write(files).edges() == {
        ("app/a.py", "tax/acme/shop/tax/__init__.py"),
        ("app/b.py", "till/acme/shop/till.py"),
    }
