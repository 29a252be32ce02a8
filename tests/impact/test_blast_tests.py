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


def test_a_file_that_nothing_names_errs_wide_and_says_so(shop):
    result = shop.write({"shop/rates.yaml": "a: 1"}).run("blast-radius", "--tests")
    assert len(result.stdout.split()) == 5
    assert "past shop/rates.yaml, so the list of tests errs wide" in result.stderr
    shop.write({"shop/rates.yaml": None, "README.md": "# Shop"})
    assert suggested(shop) == []


WEB = {
    "app/__init__.py": "",
    "app/settings.py": 'MIDDLEWARE = ["app.guard.check"]',
    "app/guard.py": "def check(request): return 1",
    "app/serializers.py": """
        from rest_framework.serializers import Serializer
        class Note(Serializer):
            def validate(self, data): return 2
    """,
    "app/views.py": """
        from rest_framework.viewsets import ModelViewSet
        from app.serializers import Note
        class Notes(ModelViewSet):
            serializer_class = Note
        def page(request): return render(request, "app/page.html")
        def bin(request, code): return 3
    """,
    "app/urls.py": """
        from django.urls import include, path
        from rest_framework.routers import DefaultRouter
        from app import views
        router = DefaultRouter()
        router.register("notes", views.Notes, basename="note")
        urlpatterns = [
            path("api/", include(router.urls)),
            path("page/", views.page, name="front"),
            path("bins/<code>/empty/", views.bin),
        ]
    """,
    "app/templates/app/page.html": "{{ price|money }}",
    "app/templatetags/extras.py": "@register.filter\ndef money(value): return 4",
    "app/management/commands/purge.py": """
        from django.core.management.base import BaseCommand
        class Command(BaseCommand):
            def handle(self): return 5
    """,
    "app/tasks.py": 'from celery import task\n@task(name="mail.send")\ndef go(): return 6',
    "tests/test_api.py": 'def test(client): client.get(reverse("v1:note-list"))',
    "tests/test_front.py": 'def test(client): client.get(reverse("front"))',
    "tests/test_trash.py": 'def test(client, url): client.post(url + "/empty/")',
    "tests/test_jobs.py": 'def test(): call_command("purge")',
    "tests/test_queue.py": 'def test(): send_task("mail.send")',
}


def test_the_walk_follows_what_a_framework_wires_up(repo):
    repo.commit(WEB)
    every = {path for path in WEB if path.startswith("tests/")}
    for path, number, test in (
        ("app/guard.py", 1, None),
        ("app/serializers.py", 2, "api"),
        ("app/views.py", 3, "trash"),
        ("app/templatetags/extras.py", 4, "front"),
        ("app/management/commands/purge.py", 5, "jobs"),
        ("app/tasks.py", 6, "queue"),
    ):
        repo.write({**WEB, path: WEB[path].replace(f"return {number}", "return 0")})
        assert set(suggested(repo)) == ({f"tests/test_{test}.py"} if test else every), path
    repo.write({**WEB, "app/templates/app/page.html": "{{ price }}"})
    assert reasons(repo) == {"tests/test_front.py": "requests its route"}


def test_a_serializer_is_followed_to_an_action_that_a_helper_knows_the_path_of(repo):
    action = ("\n" + 12 * " ").join(["serializer_class = Note", "@action()", "def pin(self): ..."])
    files = WEB | {
        "app/views.py": WEB["app/views.py"].replace("serializer_class = Note", action),
        "app/test.py": "class Case:\n    def setUp(self):\n        self.url = '/api/notes/pin/'",
        "tests/test_top.py": "from app.test import Case\nclass T(Case):\n  def test(s): get(s.url)",
    }
    repo.commit(files)
    repo.write({"app/serializers.py": WEB["app/serializers.py"].replace("return 2", "return 0")})
    assert set(suggested(repo)) == {"tests/test_api.py", "tests/test_top.py"}


def test_a_long_walk_ends_once_most_tests_have_to_run(repo):
    files = {f"m{n}.py": f"from m{n - 1} import f as g\ndef f(): return g()" for n in range(1, 210)}
    files |= {f"tests/test_{name}.py": "from m1 import f\ndef test(): f()" for name in "ab"}
    repo.commit({**files, "m0.py": "def f(): return 1", "tests/test_c.py": "def test(): ..."})
    answer = repo.write({"m0.py": "def f(): return 2"}).json("blast-radius")
    assert [each["why"] for each in answer["tests"]] == [
        *["reaches it"] * 2,
        "nothing rules it out",
    ]
    assert "errs wide" in answer["incomplete"][0]
