"""Which tests a blast radius suggests."""

import pytest

TAX = """
    def rate():
        return 1


    def exempt():
        return 2


    class Levy:
        def due(self):
            return 3

        def waive(self):
            return 4
"""


def suggested(repo, *arguments):
    return repo.run("blast-radius", "--tests", *arguments).stdout.split()


def edit(repo, number):
    return repo.write({"shop/tax.py": TAX.replace(f"return {number}", "return 0")})


@pytest.fixture
def shop(repo):
    return repo.commit(
        {
            "shop/__init__.py": "",
            "shop/tax.py": TAX,
            "shop/cart.py": """
                from shop import tax
                def price(): return tax.rate()
                def pay(levy): return levy.due()
            """,
            "tests/helpers.py": "from shop.tax import rate\ndef twice(): return 2 * rate()",
            "tests/test_cart.py": "from shop.cart import price\ndef test(): price()",
            "tests/test_direct.py": "from shop.tax import rate\ndef test(): rate()",
            "tests/test_exempt.py": "from shop.tax import exempt\ndef test(): exempt()",
            "tests/test_pay.py": "from shop import cart, tax\ndef test(): cart.pay(tax.Levy())",
            "tests/test_waive.py": "from shop import tax\ndef test(): tax.Levy().waive()",
        }
    )


def test_only_tests_that_reach_the_function_nearest_first(shop):
    assert suggested(edit(shop, 1)) == ["tests/test_direct.py", "tests/test_cart.py"]


def test_a_method_needs_both_its_class_and_its_name(shop):
    assert suggested(edit(shop, 3)) == ["tests/test_pay.py"]


def test_a_library_may_call_any_method_of_its_subclass(shop):
    threaded = "from threading import Thread\n" + shop.read("shop/tax.py").replace(
        "Levy:", "Levy(Thread):"
    )
    shop.commit({"shop/tax.py": threaded}).write({"shop/tax.py": threaded.replace("3", "0")})
    assert suggested(shop) == ["tests/test_pay.py", "tests/test_waive.py"]


def test_code_that_runs_on_import_concerns_every_importer_but_a_new_import_does_not(shop):
    edited = edit(shop, 1).read("shop/tax.py")
    assert len(suggested(shop.write({"shop/tax.py": "import os\n# Taxes.\n" + edited}))) == 2
    assert len(suggested(shop.write({"shop/tax.py": edited + "print(1)\n"}))) == 5


def test_a_removed_name_concerns_all_that_load_its_importers(shop):
    shop.commit({"shop/cart.py": "from shop.tax import exempt\n" + shop.read("shop/cart.py")})
    shop.write({"shop/tax.py": TAX.replace("exempt", "free")})
    assert set(suggested(shop)) == {f"tests/test_{n}.py" for n in ("cart", "exempt", "pay")}


def test_a_registered_handler_is_run_by_whoever_loads_it(shop):
    shop.commit(
        {
            "shop/web.py": """
                from shop.tax import exempt
                app = object()
                @app.get("/")
                def home(): return exempt()
            """,
            "tests/test_client.py": "from shop.web import app",
        }
    )
    assert suggested(edit(shop, 2)) == ["tests/test_exempt.py", "tests/test_client.py"]


def test_importers_are_suggested_when_no_call_is_found(repo):
    app = "from core import step\ndef run(): step()"
    repo.commit({"core.py": "def step(): pass", "app.py": app, "test_app.py": "import app"})
    assert suggested(repo.write({"core.py": "def step(): return 1"})) == ["test_app.py"]


def test_conftest_scope(shop):
    conftest = """
        import pytest
        from shop import tax

        @pytest.fixture
        def base(): return tax.rate()

        @pytest.fixture(name="order")
        def make_order(base): return base

        @pytest.fixture(autouse=True)
        def always(): tax.exempt()
    """
    shop.commit(
        {
            "tests/web/conftest.py": conftest,
            "tests/web/deep/test_order.py": "def test(order): pass",
            "tests/web/test_plain.py": "def test(): pass",
            "tests/test_outside.py": "def test(order): pass",
        }
    )
    scope = {"tests/web/deep/test_order.py", "tests/web/test_plain.py"}
    assert set(suggested(shop, "tests/web/conftest.py")) == scope
    assert scope < set(suggested(shop, "shop/tax.py"))
    assert set(suggested(edit(shop, 2))) == scope | {"tests/test_exempt.py"}
    assert suggested(edit(shop, 1)) == [
        "tests/test_direct.py",
        "tests/test_cart.py",
        "tests/web/deep/test_order.py",
    ]


def test_a_changed_test_comes_first_and_a_namesake_needs_no_import(repo):
    files = ("hue/light.py", "zha/light.py", "tests/hue/test_light.py", "tests/zha/test_light.py")
    repo.commit(dict.fromkeys(files, "")).write({"hue/light.py": "A = 1", "tests/test_z.py": ""})
    assert suggested(repo) == ["tests/test_z.py", "tests/hue/test_light.py"]


def test_helpers_and_samples_are_not_for_a_runner(repo):
    others = ("__tests__/utils.ts", "__tests__/plain.ts", "test/fixtures/a.test.ts")
    tests = {"__tests__/a.spec.ts", "test/app.js"}
    files = {path: f"import '{'../' * path.count('/')}lib'" for path in (*others, *tests)}
    assert set(suggested(repo.commit({"lib.ts": "", **files}), "lib.ts")) == tests


def test_a_large_repository_errs_towards_more_tests(shop):
    callers = {f"app/m{n}.py": "from shop.cart import price\ndef f(): price()" for n in range(450)}
    shop.commit(callers | {"tests/test_far.py": "from app.m7 import f\ndef test(): f()"})
    assert {"tests/test_far.py", "tests/test_cart.py"} < set(suggested(edit(shop, 1)))
    assert suggested(edit(shop, 2)) == ["tests/test_exempt.py"]


def reasons(repo, *arguments):
    return {test["path"]: test["why"] for test in repo.json("blast-radius", *arguments)["tests"]}


def test_a_test_that_only_loads_the_code_is_not_said_to_reach_it(repo):
    repo.commit({"a.py": "def unused(): ...\nB = 1", "test_b.py": "from a import B"})
    assert reasons(repo, "--symbol", "unused") == {"test_b.py": "loads it"}


def test_rust_files_with_their_own_tests_are_suggested(repo):
    repo.commit(
        {
            "Cargo.toml": '[package]\nname = "shop"',
            "src/lib.rs": "mod tax;\npub use tax::rate;",
            "src/tax.rs": "pub fn rate() {}\n#[test]\nfn works() { rate() }",
        }
    )
    assert reasons(repo, "--symbol", "rate") == {"src/tax.rs": "holds tests of its own"}


def test_a_test_that_requests_a_changed_route_is_suggested(repo):
    api = 'from flask import Flask\napp = Flask("a")\n@app.get("/items")\ndef index(): return 1'
    tests = {"tests/test_live.py": 'get("/items")', "web/live.test.js": 'fetch("/items")'}
    repo.commit({"api.py": api, **tests}).write({"api.py": api.replace("1", "2")})
    assert reasons(repo) == {"tests/test_live.py": "requests its route"}


def test_an_empty_list_says_what_was_not_traced(shop):
    result = shop.write({"shop/rates.yaml": "a: 1"}).run("blast-radius", "--tests")
    assert result.stdout == ""
    assert "incomplete: what reads shop/rates.yaml without an import" in result.stderr
