"""Which root supplies an import, where the first guess is wrong."""

import pytest


@pytest.mark.parametrize("namesake", ["src/shop/shop.py", "src/shop/shop/__init__.py"])
def test_a_namespace_package_may_hold_a_module_of_its_own_name(repo, namesake):
    use = "from shop.tax.rates import rate\nfrom shop import money\n"
    importers = [namesake, "src/shop/cart/total.py", "src/shop/__main__.py"]
    files = {"src/shop/tax/rates.py": "rate = 1\n", "src/shop/money.py": ""}
    program = {"src/shop/run.py": 'if __name__ == "__main__":\n    pass\n'}
    repo.commit({"src/shop/cart/__init__.py": ""} | files | program | dict.fromkeys(importers, use))
    assert repo.edges() == {(path, target) for path in importers for target in files}


def test_a_src_folder_with_an_init_file_is_still_a_root(repo):
    files = {"src/__init__.py": "", "src/shop/__init__.py": "", "src/shop/tax.py": ""}
    repo.commit(files | {"src/shop/cart.py": "import shop.tax\n"})
    assert repo.edges() == {("src/shop/cart.py", "src/shop/tax.py")}
