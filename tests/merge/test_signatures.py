import pytest

from tests.merge.pairs import Pair, merges, story

PYTHON = """
def parse(text):
    return text


class Cart:
    def __init__(self):
        self.items = []

    def total(self):
        return 0


END = 1
"""
TYPESCRIPT = (
    "export default function parse(text: string) {}\nexport const show = (n: number) => n;\n"
)
PROJECT = {
    "shop/__init__.py": "from shop.util import parse\n",
    "shop/util.py": PYTHON,
    "shop/other.py": "def parse(text):\n    return text\n",
    "shop/old.py": "from shop.util import parse\n\nparse('a')\n",
    "web/util.ts": TYPESCRIPT,
}
WIDENED = {
    "shop/util.py": PYTHON.replace("(text)", "(text, strict)").replace("(self)", "(self, tax)"),
    "web/util.ts": TYPESCRIPT.replace("string", "string, strict: boolean").replace(
        "number", "bigint"
    ),
}


def warnings(repo, ours, theirs):
    _, alpha, beta = Pair.of(repo.commit(PROJECT))
    alpha.write(ours)
    beta.write(theirs)
    return merges(alpha, status=0)["beta"]["warnings"]


def test_each_way_of_using_a_changed_function_warns(repo):
    added = {
        "named.py": "from shop.util import parse\nparse('b')\n",
        "renamed.py": "from shop.util import parse as read\nread('b')\n",
        "alias.py": "import shop.util as u\nu.parse('b')\n",
        "dotted.py": "import shop.util\nshop.util.parse('b')\n",
        "submodule.py": "from shop import util\nutil.parse('b')\n",
        "reexported.py": "import shop\nshop.parse('b')\n",
        "star.py": "from shop.util import *\nparse('b')\n",
        "built.py": "from shop.util import Cart\nCart()\n",
        "method.py": "import shop.util\ndef f(cart): return cart.total()\n",
        "web/named.ts": 'import { show } from "./util";\nshow(1);\n',
        "web/alias.ts": 'import * as util from "./util";\nutil.show(1);\n',
        "web/default.ts": 'import read from "./util";\nread("b");\n',
    }
    edited = {
        "shop/util.py": f"{PYTHON}parse('b')\n",
        "shop/old.py": PROJECT["shop/old.py"] + "parse('b')\n",
    }
    found = warnings(repo, WIDENED, added | edited)
    places = [(each["path"], each["line"]) for each in found]
    expected = [*((path, 2) for path in added), ("shop/util.py", 14), ("shop/old.py", 4)]
    assert sorted(places) == sorted(expected)
    first = next(each for each in found if each["path"] == "named.py")
    assert (
        story(first)
        == "alpha changed the signature of `parse` in shop/util.py, beta added a use of it"
    )
    assert "`def parse(text)` became `def parse(text, strict)`" in first["message"]


def test_namesakes_mentions_and_old_uses_do_not_warn(repo):
    theirs = {
        "namesake.py": "from shop.other import parse\nparse('b')\n",
        "own.py": "from shop.util import *\ndef parse(text): pass\nparse('b')\n",
        "attribute.py": "import json\nimport shop.util\njson.parse('b')\nprint(parse=1)\n",
        "prose.py": "from shop.util import parse\n# parse('b')\nHELP = 'parse(b)'\n",
        "typed.py": "from shop.util import Cart\ndef f(c: Cart): return isinstance(c, Cart)\n",
        "shop/old.py": f"# moved down\n{PROJECT['shop/old.py']}",
    }
    assert warnings(repo, WIDENED, theirs) == []


@pytest.mark.parametrize("header", ["def parse(\n    text,\n):", "def parse(text):  # noted"])
def test_a_signature_that_was_only_laid_out_anew_does_not_warn(repo, header):
    ours = {"shop/util.py": PYTHON.replace("def parse(text):", header)}
    assert warnings(repo, ours, {"new.py": "from shop.util import parse\nparse('b')\n"}) == []


def test_a_parameter_added_to_a_very_long_signature_warns(repo):
    many = "def wide(\n" + "".join(f"    parameter_{n}: int = 0,\n" for n in range(30))
    _, alpha, beta = Pair.of(repo.commit({"wide.py": f"{many}):\n    pass\n"}))
    alpha.write({"wide.py": f"{many}    *, needed,\n):\n    pass\n"})
    beta.write({"user.py": "import wide\nwide.wide()\n"})
    (warning,) = merges(alpha, status=0)["beta"]["warnings"]
    assert warning["message"].endswith("became `…, parameter_29: int = 0, *, needed, )`")


def test_a_removed_function_warns_where_no_import_names_it(repo):
    _, alpha, beta = Pair.of(repo.commit({"util.py": f"{PYTHON}def gone(): pass\n"}))
    alpha.write(
        {"util.py": PYTHON.replace("def parse(text):", "def read(text):") + "from os import gone\n"}
    )
    beta.write(
        {
            "a.py": "import util\nutil.parse(util.gone())\n",
            "b.py": "from util import parse\nparse(1)\n",
        }
    )
    merge = merges(alpha, status=1)["beta"]
    assert [each["path"] for each in merge["regressions"]] == ["b.py"]
    assert [(each["path"], story(each)) for each in merge["warnings"]] == [
        ("a.py", "alpha removed `parse` from util.py, beta added a use of it")
    ]


def test_a_call_through_a_go_package_warns(repo):
    util = "package util\n\nfunc Parse(text string) {}\n"
    repo.commit({"go.mod": "module shop\n", "util/util.go": util})
    caller = 'package main\n\nimport "shop/util"\n\nfunc main() { util.Parse("b") }\n'
    widened = {"util/util.go": util.replace("string", "string, strict bool")}
    (warning,) = warnings(repo, widened, {"main.go": caller})
    assert (warning["path"], warning["line"]) == ("main.go", 5)
