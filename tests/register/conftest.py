import pytest


@pytest.fixture
def shop(repo):
    return repo.commit(
        {
            ".repotector/intent.json": {"domain": "shop", "protect": {"paths": ["LICENSE"]}},
            "src/cart.py": "import src.prices\n",
            "src/prices.py": "".join(f"price_{number} = {number}\n" for number in range(12)),
            "docs/guide.md": "# Guide\n",
            "Makefile": "all:\n",
        }
    )
