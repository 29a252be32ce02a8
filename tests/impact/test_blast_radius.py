import pytest


@pytest.fixture
def shop(repo):
    return repo.commit(
        {
            "shop/__init__.py": "",
            "shop/tax.py": "RATE = 1",
            "shop/cart.py": "from shop.tax import RATE",
            "shop/checkout.py": "from . import cart",
            "shop/other.py": "",
            "tests/test_checkout.py": "import shop.checkout",
        }
    )


def distances(answer):
    return [(each["path"], each["distance"]) for each in answer["dependents"]]


TAX_DEPENDENTS = [("shop/cart.py", 1), ("shop/checkout.py", 2), ("tests/test_checkout.py", 3)]


def test_dependents_come_nearest_first_with_their_tests(shop):
    answer = shop.json("blast-radius", "shop/tax.py")
    assert distances(answer) == TAX_DEPENDENTS
    assert [test["path"] for test in answer["tests"]] == ["tests/test_checkout.py"]
    assert answer["incomplete"] == []


def test_paths_are_taken_from_the_current_folder_or_as_output_shows_them(shop):
    for given in ("tax.py", "shop/tax.py", "./../shop/tax.py", str(shop.path / "shop/tax.py")):
        assert distances(shop.json("blast-radius", given, cwd="shop")) == TAX_DEPENDENTS


def test_a_folder_stands_for_its_files(shop):
    assert distances(shop.json("blast-radius", "shop/")) == [("tests/test_checkout.py", 1)]


def test_the_default_is_the_current_diff(shop):
    assert "Nothing differs from HEAD" in shop.run("blast-radius").stdout
    assert distances(shop.write({"shop/tax.py": "RATE = 2"}).json("blast-radius")) == TAX_DEPENDENTS


def test_a_renamed_file_keeps_its_dependents_even_once_committed(shop):
    shop.git("mv", "shop/tax.py", "shop/vat.py")
    assert distances(shop.json("blast-radius")) == TAX_DEPENDENTS
    assert distances(shop.commit().json("blast-radius", "shop/tax.py")) == TAX_DEPENDENTS


def test_a_deleted_top_level_module_is_not_mistaken_for_a_library(repo):
    repo.commit({"a.py": "import b", "b.py": ""}).write({"b.py": None})
    assert distances(repo.json("blast-radius")) == [("a.py", 1)]


def test_an_untracked_importer_needs_no_refresh(shop):
    shop.run("refresh")
    shop.write({"shop/new.py": "import shop.other"})
    assert distances(shop.json("blast-radius", "shop/other.py")) == [("shop/new.py", 1)]


def test_thousands_of_dependents_make_a_short_reply(repo):
    repo.commit({f"app/m{n}.py": "import core" for n in range(5000)} | {"core.py": ""})
    reply = repo.run("blast-radius", "core.py").stdout
    assert "5,000 dependents" in reply
    assert "of 5,000" in reply
    assert len(reply) < 2000
    assert len(repo.json("blast-radius", "core.py")["dependents"]) == 5000


def test_a_file_that_does_not_parse_makes_the_answer_incomplete(shop):
    reply = shop.write({"shop/broken.py": "def f(:"}).run("blast-radius", "shop/other.py").stdout
    assert "incomplete: 1 file did not parse cleanly: shop/broken.py" in reply


def test_a_language_without_imports_says_so(repo):
    answer = repo.write({"main.lua": "require('lib')", "lib.lua": ""}).json(
        "blast-radius", "lib.lua"
    )
    assert answer["incomplete"] == ["imports are not followed in lua (orientation-lite)"]


def test_a_wrong_path_is_an_error_and_not_an_empty_answer(shop):
    assert 'did you mean "shop/tax.py"' in shop.run("blast-radius", "shop/tux.py", status=2).stderr
    assert "outside this repository" in shop.run("blast-radius", "../x.py", status=2).stderr
