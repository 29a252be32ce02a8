"""The source keeps to its layout. Unlike the `cycles` gate, this counts every import."""

import ast
import json
from pathlib import Path

import networkx as nx
import pytest

ROOT = Path(__file__).parents[1]


def import_graph(package):
    """Which module imports which, also inside a function or only for type checking."""
    files = {}
    for file in package.rglob("*.py"):
        name = ".".join(file.relative_to(package.parent).with_suffix("").parts)
        files[name.removesuffix(".__init__")] = file
    graph = nx.DiGraph()
    for module, file in files.items():
        for node in ast.walk(ast.parse(file.read_bytes())):
            graph.add_edges_from((module, each) for each in imported(node, files) if each in files)
    return graph


def imported(node, modules):
    if isinstance(node, ast.Import):
        return [alias.name for alias in node.names]
    if not isinstance(node, ast.ImportFrom):
        return []
    assert not node.level, "write imports in full, from `repotector`"
    members = (f"{node.module}.{alias.name}" for alias in node.names)
    return [member if member in modules else node.module for member in members]


def circles(graph):
    return [sorted(group) for group in nx.strongly_connected_components(graph) if len(group) > 1]


@pytest.fixture(scope="module")
def graph():
    return import_graph(ROOT / "repotector")


@pytest.mark.parametrize(
    "way_back",
    [
        "import shop.cart",
        "from shop import cart",
        "def total():\n    from shop.cart import items",
        "if TYPE_CHECKING:\n    from shop.cart import Cart",
    ],
)
def test_a_circle_is_seen_however_its_import_is_written(tmp_path, way_back):
    (tmp_path / "shop").mkdir()
    (tmp_path / "shop/cart.py").write_text("from shop.tax import rate")
    (tmp_path / "shop/tax.py").write_text(way_back)
    assert circles(import_graph(tmp_path / "shop")) == [["shop.cart", "shop.tax"]]


def test_no_files_import_each_other_in_a_circle(graph):
    assert len(graph) > 300
    assert circles(graph) == []


def test_each_package_imports_only_what_the_intent_allows_it(graph):
    contexts = json.loads((ROOT / ".repotector/intent.json").read_bytes())["boundedContexts"]
    allowed = {each["name"]: {each["name"], *each["mayImport"]} for each in contexts}
    assert set(allowed) == {file.parent.name for file in ROOT.glob("repotector/*/__init__.py")}
    forbidden = [
        (importer, target)
        for importer, target in graph.edges
        if package_of(importer) in allowed
        and package_of(target)
        and package_of(target) not in allowed[package_of(importer)]
    ]
    assert forbidden == []


def package_of(module):
    """Empty for `repotector` itself, which holds only the version."""
    return module.partition(".")[2].partition(".")[0]
