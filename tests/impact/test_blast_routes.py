"""The routes and components that a change reaches."""

import pytest

API = """
    from fastapi import APIRouter
    from store import load, save

    router = APIRouter(prefix="/api")

    @router.get("/users/{user_id}")
    def read(user_id):
        return load()

    @router.post("/orders")
    def order():
        return save()
"""
STORE = "def load(): return 1\ndef save(): return 2"


def routes(answer):
    return [(each["change"], each["method"], each["path"]) for each in answer["routes"]]


def callers(answer):
    return {(each["path"], each["line"]) for each in answer["routeUses"]}


@pytest.fixture
def web(repo):
    client = """
        fetch(`${base}/api/users/${user.id}`)
        fetch("/api/users/" + id)
        fetch("/api/users/7/avatar"); fetch("/v2/api/users/7"); fetch("/api/users")
        fetch("/api/orders?all=1")
    """
    script = "curl https://shop.example/api/users/7"
    return repo.commit({"api.py": API, "store.py": STORE, "ui.js": client, "try.sh": script})


def test_only_the_routes_that_run_a_function_are_reached(web):
    answer = web.write({"store.py": STORE.replace("2", "3")}).json("blast-radius")
    assert routes(answer) == [("reached", "POST", "/api/orders")]
    assert answer["routeUses"] == answer["incomplete"] == []
    assert len(web.commit().json("blast-radius", "store.py")["routes"]) == 2


def test_a_changed_route_lists_the_literal_uses_of_its_path(web):
    answer = web.write({"api.py": API.replace("load()", "load(1)")}).json("blast-radius")
    assert routes(answer) == [("changed", "GET", "/api/users/{user_id}")]
    assert callers(answer) == {("ui.js", 1), ("ui.js", 2), ("try.sh", 1)}
    assert "HTTP callers that compute" in web.run("blast-radius").stdout


def test_a_renamed_route_is_searched_for_by_its_old_path(web):
    answer = web.write({"api.py": API.replace("/orders", "/carts")}).json("blast-radius")
    assert routes(answer) == [("removed", "POST", "/api/orders"), ("changed", "POST", "/api/carts")]
    assert callers(answer) == {("ui.js", 4)}


def test_a_handler_written_in_place_is_reached_by_what_it_calls(repo):
    app = """
        const express = require("express")
        const { load, save } = require("./store")
        const app = express()
        app.get("/items", (request, response) => {
          load()
        })
        app.post("/items", (request, response) => save())
    """
    repo.commit({"app.js": app, "store.js": "exports.load = () => 1\nexports.save = () => 2"})
    assert routes(repo.json("blast-radius", "--symbol", "load")) == [("reached", "GET", "/items")]
    answer = repo.write({"app.js": app.replace("save())", "save(1))")}).json("blast-radius")
    assert routes(answer)[0] == ("changed", "POST", "/items")


def test_components_are_reached_through_one_another_nearest_first(repo):
    repo.commit(
        {
            "money.ts": "export const cents = () => 1\nexport const other = () => 2",
            "Price.tsx": """
                import { cents, other } from "./money"
                export function Price() { return <b>{cents()}</b> }
                export function Other() { return <b>{other()}</b> }
            """,
            "Cart.tsx": 'import { Price } from "./Price"\nexport const Cart = () => <Price />',
            "Till.vue": '<script setup>\nimport { cents } from "./money"\n</script>\n'
            "<template>{{ cents() }}</template>",
        }
    )
    answer = repo.json("blast-radius", "--symbol", "cents")
    assert [each["name"] for each in answer["components"]] == ["Price", "Till", "Cart"]


def test_a_client_is_found_through_a_base_url(web):
    client = """
        fetch(`${api}orders`); const label = "orders"; cache.get("orders")
        fetch(`${api}/orders`)
        fetch(base + "/orders")
        http.post("/orders", cart)
        import("./orders"); fetch(`/shops/${id}/orders`)
    """
    web.commit({"ui.js": client}).write({"api.py": API.replace("save()", "save(1)")})
    assert callers(web.json("blast-radius")) == {("ui.js", 2), ("ui.js", 3), ("ui.js", 4)}


def test_an_inherited_action_is_a_route_of_each_class_that_inherits_it(repo):
    base = """
        from rest_framework.decorators import action
        class Files:
            @action(methods=["get"], detail=True)
            def download(self, request): return 1
    """
    urls = """
        from rest_framework.routers import DefaultRouter
        from base import Files
        class Docs(Files): ...
        router = DefaultRouter()
        router.register("docs", Docs)
    """
    repo.commit({"base.py": base, "urls.py": urls}).write({"base.py": base.replace("1", "2")})
    assert routes(repo.json("blast-radius"))[0] == ("changed", "GET", "/docs/<pk>/download/")


def test_a_new_function_reaches_no_route_unless_it_takes_a_name_that_is_in_use(web):
    assert routes(web.write({"store.py": f"{STORE}\ndef idle(): ..."}).json("blast-radius")) == []
    web.commit({"store.py": f"{STORE}\ndef size(): return len([])"})
    web.write({"store.py": f"{STORE}\ndef size(): return len([])\ndef len(it): ..."})
    assert len(routes(web.json("blast-radius"))) == 2
