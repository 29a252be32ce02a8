"""The repository on one screen."""

SHOP = {
    "README.md": "# Shop\n\n[![ci](x)](y)\n\nSells things. Quickly.\n",
    "pyproject.toml": '[project.scripts]\nshop = "shop.run:main"\n[tool.pytest.ini_options]\n',
    "shop/__init__.py": '"""The service."""\n',
    "shop/run.py": 'from shop import money\n@app.get("/")\ndef main(): ...\n',
    "shop/cart.py": "from shop import money\n",
    "shop/money.py": "a = 1\n",
    "web/package.json": {"description": "The storefront", "scripts": {"build": "x", "odd": "y"}},
    "web/pnpm-lock.yaml": "",
    "web/App.jsx": "export const App = () => <p/>\n",
    "tests/test_cart.py": "from shop import cart\n",
    "docs/guide.md": "# Guide\nSee `shop/tax.py`.\n",
}


def test_it_answers_a_newcomers_questions(repo):
    intent = {"domain": "shop", "structure": {"requiredPaths": ["README.md", "LICENSE"]}}
    repo.commit({**SHOP, ".repotector/intent.json": intent}).commit({"shop/cart.py": "import os\n"})
    assert repo.run("city-map").stdout.splitlines()[1:] == [
        "Sells things.",
        "Areas:",
        "  shop (4 files)  The service.",
        "  web (1 file)  The storefront",
        "Entry points: shop/run.py",
        "Routes (1): shop/run.py (1)",
        "Components: 1",
        "Hubs (importers): shop/money.py (1)",
        "Hotspots (recent commits): shop/cart.py (2)",
        "Build and test: pytest",
        "Build and test in web: pnpm run build",
        "Tests (files): tests/ (1)",
        "Built: README.md (required by the intent)",
        "Missing: LICENSE (required by the intent)",
        "Promised: 1 inferred clause: 1 missing; lacks shop/tax.py",
        "Docs: README.md, docs/ (1)",
        "Decisions: none recorded",
    ]
    repo.write({"LICENSE": "", "shop/tax.py": "from shop import money\n"})
    city = repo.json("city-map")
    assert (city["status"]["missing"], city["status"]["clauses"]["missing"]) == ([], 0)
    assert city["hubs"] == [{"path": "shop/money.py", "importers": 2}]


def test_an_empty_repository_and_broken_manifests_have_a_map(repo):
    assert repo.json("city-map")["areas"] == []
    repo.write({"package.json": '{"scripts": 1, "bin": []}', "pyproject.toml": "[", "a.py": "1\n"})
    assert [each["path"] for each in repo.json("city-map")["areas"]] == ["."]
