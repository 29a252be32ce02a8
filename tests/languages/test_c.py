import pytest

from tests.support.resolving import links, outline, purposes, unresolved

HEADERS = dict.fromkeys(
    "src/near.h include/shop/api.h a/pick.h b/pick.h compat/string.h src/table.inc".split(), ""
)


@pytest.mark.parametrize(
    ("code", "targets"),
    [
        ('#include "near.h"', {"src/near.h"}),
        ("#ifdef X\n#  include <shop/api.h>\n#endif", {"include/shop/api.h"}),
        ('#include "../b/pick.h"', {"b/pick.h"}),
        ('int table[] = {\n#include "table.inc"\n};', {"src/table.inc"}),
        ('#include <string.h>\n#include <vector>\n#include "gtest/gtest.h"', set()),
        ('/*\n#include "near.h"\n*/\n// #include "near.h"', set()),
    ],
)
def test_includes_without_a_database(repo, code, targets):
    assert set(links(repo.write({**HEADERS, "src/main.c": code}), "src/main.c")) == targets
    assert repo.json("graph")["incomplete"] == []


@pytest.mark.parametrize(
    "entry",
    [
        {"directory": "/home/x/shop/build", "file": "../src/m.cc", "command": "c++ -I ../b -c m"},
        {"directory": "C:\\s", "file": "C:\\s\\src\\m.cc", "arguments": ["cl", "/IC:\\s\\b"]},
        {"directory": ".", "file": "src/m.cc", "arguments": ["c++", "-I/usr/a", "-isystem", "b"]},
    ],
)
def test_compile_commands_decide_between_namesakes(repo, entry):
    repo.write({**HEADERS, "src/m.cc": "#include <pick.h>"})
    assert set(links(repo, "src/m.cc")) == {"a/pick.h", "b/pick.h"}
    assert set(links(repo.write({"compile_commands.json": [entry]}), "src/m.cc")) == {"b/pick.h"}


def test_a_damaged_database_is_as_none(repo):
    repo.write({**HEADERS, "src/m.c": "#include <shop/api.h>", "compile_commands.json": "[1"})
    assert set(links(repo, "src/m.c")) == {"include/shop/api.h"}


@pytest.mark.parametrize(
    ("code", "others", "is_broken"),
    [
        ('#include "tax.h"', {"src/tax.c": ""}, True),
        ('#ifndef M_H\n#define M_H\n#include "shop/tax.h"\n#endif', {}, True),
        ('#include "zlib.h"', {}, False),
        ('#if WIN\n#include "shop/tax.h"\n#endif', {}, False),
        ('#include "shop/tax.h"', {"tax.h.in": ""}, False),
        ('#include "tax.h"', {"src/tax.c": "", ".gitignore": "tax.h"}, False),
    ],
)
def test_only_a_header_that_is_surely_ours_is_missed(repo, code, others, is_broken):
    assert bool(unresolved(repo.write({**HEADERS, **others, "src/m.h": code}))) == is_broken


def test_facts_of_c(repo):
    code = """
        #define KEY "hunter2"
        typedef struct { int size; } cart;
        enum mode { FAST = 1 };
        static int count = 3;
        int (*hook)(int);
        /* Adds up. */
        const char *total(cart *c) { int inner; }
    """
    row = repo.write({"cart.c": code}).atlas()["cart.c"]
    assert outline(row) == [
        ("KEY", "macro", "#define KEY"),
        ("cart", "type", "typedef struct … cart"),
        ("mode", "enum", "enum mode"),
        ("FAST", "constant", "FAST"),
        ("count", "variable", "static int count"),
        ("hook", "variable", "int (*hook)(int)"),
        ("total", "function", "const char *total(cart *c)"),
    ]
    assert purposes(repo, "cart.c") == {"total": "Adds up."}
    assert "count" not in row["exports"]


def test_facts_of_cpp_in_a_plain_header(repo):
    code = """
        namespace shop {
        // A list of goods.
        template <class T>
        class Cart : public Base {
         public:
          int total() const;
        };
        Till::Till() : key_("hunter2") {}
        }
    """
    assert outline(repo.write({"cart.h": code}).atlas()["cart.h"]) == [
        ("Cart", "class", "class Cart : public Base"),
        ("Cart.total", "method", "int total() const"),
        ("Till.Till", "function", "Till::Till()"),
    ]
    assert purposes(repo, "cart.h") == {"Cart": "A list of goods."}
