"""The languages that share the index of declared names."""

import pytest

from tests.support.resolving import links, outline, purposes, unresolved

KOTLIN = {
    "x/Tax.kt": "package shop.tax\nclass Tax\nfun Int.taxed() = 1\n",
    "x/Cart.kt": "package shop\nclass Cart\nval limit = 1\n",
    "x/Till.java": "package shop; class Till {}",
}
SCALA = {
    "x/Tax.scala": "package shop.tax\nobject Tax { def rate = 1 }\n",
    "x/package.scala": "package object shop { def limit = 1 }\n",
}
CSHARP = {
    "Shop/Shop.csproj": '<Project><Using Include="Shop.Tax" /></Project>',
    "Shop/Usings.cs": "global using Shop.Till;",
    "Shop/Tax.cs": "namespace Shop.Tax; static class Rates { static int Taxed(this int n) => n; }",
    "Shop/Till.cs": "namespace Shop { namespace Till { class AuditAttribute {} enum Level {} } }",
    "Shop/Cart.cs": "namespace Shop; partial class Cart {}",
}
PHP = {
    "composer.json": {"autoload": {"psr-4": {"Shop\\": "src/"}}},
    "src/Tax/Rate.php": "<?php namespace Shop\\Tax; class Rate { static function of() {} }",
    "src/Cart.php": "<?php namespace Shop; class Cart {}",
    "src/helpers.php": "<?php function money() {}",
}
RUBY = {
    "lib/shop.rb": "module Shop\nend",
    "lib/shop/cart.rb": "module Shop\n  class Cart\n  end\nend",
    "lib/shop/tax.rb": "class Shop::Tax\n  RATE = 7\nend",
}
ELIXIR = {
    "lib/shop.ex": "defmodule Shop do\nend",
    "lib/tax.ex": "defmodule Shop.Tax do\n  def rate, do: 7\n  defmodule Error do\n  end\nend",
}
HASKELL = {"src/Shop/Tax.hs": "module Shop.Tax where\nrate = 7\n"}

RESOLVED = [
    (KOTLIN, "a.kt", "import shop.tax.Tax as T\nval t = T()\n", {"x/Tax.kt": {"Tax"}}),
    (KOTLIN, "a.kt", "import shop.tax.*\nval t = 1.taxed()\n", {"x/Tax.kt": {"taxed"}}),
    (KOTLIN, "a.kt", "package shop\nfun f(limit: Till) = limit\n", {"x/Till.java": {"Till"}}),
    (KOTLIN, "a.java", "package shop; class A { Cart c; }", {"x/Cart.kt": {"Cart"}}),
    (KOTLIN, "a.kt", "package other\nval c = Cart()\n", {}),
    (SCALA, "a.scala", "import shop.tax.{Tax => T}\n", {"x/Tax.scala": {"Tax"}}),
    (SCALA, "a.scala", "package shop\nimport tax.Tax.rate\n", {"x/Tax.scala": {"Tax.rate"}}),
    (SCALA, "a.scala", "package shop\npackage b\nval a = limit\n", {"x/package.scala": {"limit"}}),
    (SCALA, "a.scala", "package shop.b\nval a = limit\n", {}),
    (CSHARP, "Shop/A.cs", "class A { int n = 1.Taxed(); }", {"Shop/Tax.cs": {"Rates.Taxed"}}),
    (CSHARP, "Shop/A.cs", "[Audit] class A {}", {"Shop/Till.cs": {"AuditAttribute"}}),
    (CSHARP, "Shop/A.cs", "class A { Level Level { get; } }", {"Shop/Till.cs": {"Level"}}),
    (CSHARP, "Shop/A.cs", "class A { int Level { get; } int B => Level; }", {}),
    (CSHARP, "Shop/A.cs", "namespace Shop; partial class Cart {}", {"Shop/Cart.cs": {"Cart"}}),
    (CSHARP, "Other/A.cs", "namespace Shop.B; class A : Cart {}", {"Shop/Cart.cs": {"Cart"}}),
    (CSHARP, "Other/A.cs", "using Shop.Till; class A { Level b; }", {"Shop/Till.cs": {"Level"}}),
    (
        PHP,
        "a.php",
        "<?php use Shop\\{Tax\\Rate as R}; R::of();",
        {"src/Tax/Rate.php": {"Rate", "Rate.of"}},
    ),
    (PHP, "a.php", "<?php namespace Shop; new Cart($a->money());", {"src/Cart.php": {"Cart"}}),
    (PHP, "a.php", "<?php namespace B; new \\Shop\\Cart();", {"src/Cart.php": {"Cart"}}),
    (PHP, "a.php", "<?php namespace B; money();", {"src/helpers.php": {"money"}}),
    (PHP, "b/a.php", "<?php require __DIR__ . '/../src/helpers.php';", {"src/helpers.php": set()}),
    (RUBY, "a.rb", "require 'shop/cart'\nrequire 'json'", {"lib/shop/cart.rb": set()}),
    (RUBY, "lib/a.rb", "require_relative 'shop'", {"lib/shop.rb": set()}),
    (RUBY, "a.rb", "module Shop\n  Tax::RATE\nend", {"lib/shop/tax.rb": {"Shop.Tax.RATE"}}),
    (RUBY, "a.rb", "puts ::Shop, Cart", {"lib/shop.rb": {"Shop"}}),
    (
        ELIXIR,
        "a.ex",
        "alias Shop.{Tax}\nTax.rate()",
        {"lib/tax.ex": {"Shop.Tax", "Shop.Tax.rate"}},
    ),
    (ELIXIR, "a.ex", "raise Shop.Tax.Error", {"lib/tax.ex": {"Shop.Tax.Error"}}),
    (ELIXIR, "a.ex", "use Shop\nShop.Library.call()", {"lib/shop.ex": {"Shop"}}),
    (HASKELL, "A.hs", "import Shop.Tax (rate)\nimport Data.Map\n", {"src/Shop/Tax.hs": {"rate"}}),
    (
        HASKELL,
        "A.hs",
        "import qualified Shop.Tax as T\na = T.rate\n",
        {"src/Shop/Tax.hs": {"rate"}},
    ),
]


@pytest.mark.parametrize(
    ("project", "path", "code", "taken"), RESOLVED, ids=[case[2] for case in RESOLVED]
)
def test_what_a_file_takes(repo, project, path, code, taken):
    assert links(repo.write({**project, path: code}), path) == taken


def test_a_global_using_stays_in_its_project(repo):
    repo.write({**CSHARP, "Other/Other.csproj": "", "Other/A.cs": "class A { Level b; }"})
    assert links(repo, "Other/A.cs") == {}


def test_code_does_not_see_the_tests_of_its_package(repo):
    repo.write({"src/test/A.kt": "package a\nval size = 1\n", "B.kt": "package a\nval b = size\n"})
    assert links(repo, "B.kt") == {}


def test_only_what_is_surely_gone_is_unresolved(repo):
    repo.write({**PHP, **RUBY, **KOTLIN})
    repo.write(
        {
            "a.php": "<?php use Shop\\Gone; use Shop\\Unused; use Psr\\Log; new Gone(new Log);",
            "a.rb": "require_relative 'gone'\nrequire 'gem'\nrequire_relative 'win' if windows?",
            "a.kt": "import shop.Generated\nimport org.library.Thing\n",
        }
    )
    assert unresolved(repo) == {("a.php", "Shop.Gone"), ("a.rb", "./gone")}


OUTLINES = {
    "cart.kt": (
        """
        class Cart(val size: Int) {
            private val key = "hunter2"
            /** Adds up. */
            fun total(net: Boolean): Int = 1
        }
        """,
        ["class Cart(val size: Int)", "private val key", "fun total(net: Boolean): Int"],
    ),
    "cart.scala": (
        """
        class Cart(size: Int) {
          private val key = "hunter2"
          /** Adds up. */
          def total(net: Boolean): Int = 1
        }
        """,
        ["class Cart(size: Int)", "private val key", "def total(net: Boolean): Int"],
    ),
    "cart.cs": (
        """
        public class Cart {
            string key = "hunter2";
            /// <summary>
            /// Adds up.
            /// </summary>
            [Pure]
            public int total(bool net) => 1;
        }
        """,
        ["public class Cart", "string key", "public int total(bool net)"],
    ),
    "cart.php": (
        """
        <?php
        class Cart {
            private const key = "hunter2";
            /** Adds up. */
            public function total(bool $net): int { return 1; }
        }
        """,
        ["class Cart", "private const key", "public function total(bool $net): int"],
    ),
    "cart.rb": (
        """
        class Cart < Base
          # Adds up.
          def total(net)
            1
          end
          private
          def key = "hunter2"
        end
        """,
        ["class Cart < Base", "def total(net)", "def key"],
    ),
    "cart.ex": (
        '''
        defmodule Cart do
          defp key, do: "hunter2"
          @doc """
          Adds up.
          """
          def total(net) when net do
            1
          end
        end
        ''',
        ["defmodule Cart", "defp key", "def total(net) when net"],
    ),
}


@pytest.mark.parametrize("path", OUTLINES)
def test_facts_of_a_file(repo, path):
    code, signatures = OUTLINES[path]
    row = repo.write({path: code}).atlas()[path]
    assert [signature for _, _, signature in outline(row)] == signatures
    assert row["exports"] == ["Cart", "Cart.total"]
    assert purposes(repo, path) == {"Cart.total": "Adds up."}


def test_facts_of_haskell(repo):
    code = """
        -- | Carts.
        module Cart (total) where
        key = "hunter2"
        -- | Adds up.
        total :: [Int] -> Int
        total [] = 0
        total xs = sum xs
    """
    row = repo.write({"Cart.hs": code}).atlas()["Cart.hs"]
    assert outline(row) == [
        ("key", "function", "key"),
        ("total", "function", "total :: [Int] -> Int"),
    ]
    assert (row["purpose"], row["exports"], row["definitions"][1]["endLine"]) == (
        "Carts.",
        ["total"],
        7,
    )
    assert purposes(repo, "Cart.hs") == {"total": "Adds up."}
