"""The benchmarks are run seldom, so these keep them from rotting."""

import subprocess
import sys
import tomllib
from importlib import import_module
from pathlib import Path

import pytest

from benchmarks.__main__ import BENCHMARKS, PUBLISHED
from benchmarks.accuracy.graph import Truth
from tests.support.needs import posix_only

pytestmark = posix_only
ROOT = Path(__file__).parents[1]


def benchmarks(*arguments):
    command = [sys.executable, "-m", "benchmarks", *arguments]
    done = subprocess.run(command, cwd=ROOT, capture_output=True, text=True)
    assert not done.stderr
    return done.returncode, " ".join(done.stdout.split())


@pytest.mark.parametrize("name", BENCHMARKS)
def test_benchmark_loads_and_is_in_the_readme(name):
    benchmark = import_module(BENCHMARKS[name])
    assert benchmark.__doc__
    assert callable(benchmark.measure)
    assert f"| `{name}` |" in (ROOT / "benchmarks/README.md").read_text("utf-8")


def test_published_names_every_benchmark_and_no_other():
    named = {name for names in PUBLISHED.values() for name in names}
    assert named - {"source"} == BENCHMARKS.keys()


def test_command_scores_a_repository_that_is_not_listed(repo):
    repo.commit(
        {
            "shop/__init__.py": "",
            "shop/tax.py": "def rate():\n    return 1\n",
            "shop/cart.py": "from shop.tax import rate\n",
            "docs/adr/0001-use-httpx.md": "# 1. Use httpx\n\n## Status\n\nAccepted\n",
        }
    )
    status, printed = benchmarks("--only", "adrs,sweep,routes", repo.path)
    assert status == 0
    assert "shop: confirmed 1.00 ADRs" in printed
    assert "shop: of 1 own imports, linked 100.00 % (target 99.5: met)" in printed
    assert "shop: of 2 removals, blocked 100.00 % (target 98: met)" in printed
    assert "routes is left out" in printed
    assert not (repo.path / ".git/repotector").exists()


def test_a_score_of_nothing_misses_its_target(repo):
    repo.commit({"README.md": "shop\n"})
    status, printed = benchmarks("--only", "sweep", repo.path)
    assert status == 1
    assert "MISSED" in printed


def test_an_edge_is_wrong_only_where_the_toolchain_has_an_opinion():
    files = "".join(f"file\t{path}\n" for path in ("a.ts", "b.ts", "c.ts", "lib/d.ts"))
    truth = Truth.parse(f"{files}edge\ta.ts\tb.ts\nedge\ta.ts\te.css\noptional\ta.ts\tlib/\n")
    assert truth.edges == {("a.ts", "b.ts")}
    wrong = [path for path in ("c.ts", "lib/d.ts", "e.css") if truth.rules_out("a.ts", path)]
    assert wrong == ["c.ts"]


def test_the_mutation_run_names_only_files_that_exist():
    parts = tomllib.loads((ROOT / "benchmarks/mutants.toml").read_text("utf-8"))
    named = [path for part in parts.values() for path in part["code"] + part["tests"]]
    assert [path for path in named if not (ROOT / path).is_file()] == []
