"""Authored and inferred clauses, their coverage, and the changes that touch them."""

import json

import pytest

from tests.support.mcp import connect

CODE = {
    "src/cart.py": "class Cart:\n    def total(self): ...\n\ndef add_item(): json_dumps()\n",
    "src/api.py": '@app.get("/api/v1/orders/{order_id}")\ndef show(order_id): ...\n',
    "db/schema.sql": "CREATE TABLE order_items (id int);\n",
    ".gitignore": "src/local.py\n",
}
OPENAPI = """
    openapi: 3.1.0
    servers: [{url: "https://shop.invalid/api/v1"}]
    paths:
      /orders/{id}:
        parameters: []
        get:
          summary: Show an order
        delete:
          summary: Cancel an order
    """
README = """
    # Shop
    ## Carts
    `Cart.total()` in `src/cart.py` calls `json_dumps()`, and reads `src/local.py`.
    ## Refunds
    `refund_order()` lives in `src/refunds.py`.
    ## Discounts
    `add_item()` and `Cart.apply_coupon()` do it.
    ## Asides
    We removed `src/old.py`. Put it in `src/my_plugin.py`, `app/main.js` or `setup.cfg`.
    ```
    `src/in_a_block.py`
    ```
    """
SPEC = """
    # Orders
    ## Requirements
    ### Requirement: Export
    The system SHALL export orders.
    #### Scenario: As a file
    - WHEN a client calls GET /api/v1/exports
    - THEN `src/api.py` answers
    ### Requirement: Speed
    The system SHALL be quick.
    """


def statuses(repo):
    clauses = repo.json("dna-coverage")["clauses"]
    return {each["text"].partition(":")[0]: each["status"] for each in clauses}


@pytest.fixture
def shop(repo):
    promises = {"openapi.yaml": OPENAPI, "README.md": README, "openspec/specs/a/spec.md": SPEC}
    return repo.commit({**CODE, **promises, ".repotector/intent.json": {"domain": "shop"}})


def test_inferred_clauses_come_from_promises_and_can_be_unkept(shop):
    assert statuses(shop) == {
        "GET /api/v1/orders/{id}": "implemented",
        "DELETE /api/v1/orders/{id}": "missing",
        "Export": "partial",
        "Speed": "unmapped",
        "Carts": "implemented",
        "Refunds": "missing",
        "Discounts": "partial",
    }
    [cancel] = shop.json("dna-query", "cancel")["clauses"]
    assert (cancel["sources"][0]["file"], cancel["sources"][0]["line"]) == ("openapi.yaml", 8)
    assert shop.json("dna-query", "--clause", cancel["id"])["clauses"] == [cancel]
    assert cancel in json.loads(shop.read(".repotector/dna.inferred.json"))["clauses"]


def test_what_is_read_from_the_code_is_found_but_never_counted(repo):
    repo.commit(CODE)
    assert repo.json("dna-coverage")["clauses"] == []
    assert [each["kind"] for each in repo.json("dna-query", "order")["clauses"]] == [
        "route",
        "boundary",
    ]


def test_ids_survive_insertions_and_line_ends(shop):
    def ids():
        return {each["id"]: each["text"] for each in shop.json("dna-coverage")["clauses"]}

    before = ids()
    readme = shop.read("README.md").replace("## Carts", "## New\n`src/api.py`\n## Carts")
    spec = shop.read("openapi.yaml").replace("paths:", "paths:\n  /a: {get: {}}")
    edited = {"README.md": readme, "openapi.yaml": spec}
    shop.write({path: ("\ufeff" + t.replace("\n", "\r\n")).encode() for path, t in edited.items()})
    assert before.items() < ids().items()


def test_building_a_promise_closes_its_gap(shop):
    assert statuses(shop)["Refunds"] == "missing"
    shop.write({"src/refunds.py": "def refund_order(): ...\n"})
    assert statuses(shop)["Refunds"] == "implemented"


def test_what_cannot_be_checked_is_not_called_missing(repo):
    repo.commit({"openapi.yaml": OPENAPI, "api.yml": "openapi: 3.0.0\npaths: [", "a.rb": "1\n"})
    coverage = repo.json("dna-coverage")
    assert {each["status"] for each in coverage["clauses"]} == {"unmapped"}
    assert "api.yml cannot be read" in coverage["incomplete"][0]
    assert "no routes" in coverage["incomplete"][1]


def test_authored_clauses_replace_inferred_ones(shop):
    shop.run("refresh")
    claims = {"paths": ["src/*.py", "db"], "symbols": ["Cart.total"], "tables": ["OrderItem"]}
    clauses = [
        {"id": "C-1", "text": "Carts", "claims": claims},
        {"text": "Orders", "claims": {"routes": ["GET /orders/:id", "POST /orders"]}},
        {"text": "Other", "claims": {"symbols": "Basket.total"}},
    ]
    shop.write({".repotector/intent.json": {"domain": "shop", "clauses": clauses}})
    assert statuses(shop) == {"Carts": "implemented", "Orders": "partial", "Other": "missing"}
    assert {each["provenance"] for each in shop.json("dna-query")["clauses"]} == {"authored"}
    assert json.loads(shop.read(".repotector/dna.inferred.json"))["clauses"] == []
    shop.write({".psx/dna/head.json": {"bounded_contexts": ["Billing", {"name": "Stock"}]}})
    assert statuses(shop) == {"Billing": "unmapped", "Stock": "unmapped"}


def test_a_broken_mirror_is_an_error_and_not_a_return_to_inference(shop):
    for mirror in ("{", "[]", '{"clauses": [1]}', '{"clauses": [{"text": "a", "claims": 1}]}'):
        shop.write({".psx/dna.json": mirror})
        assert ".psx/dna.json" in shop.run("dna-coverage", status=2).stderr
    assert ".psx/dna.json" in shop.run("city-map").stdout


def test_a_change_that_removes_what_was_promised_breaks_its_clause(shop):
    shop.write({"src/cart.py": "class Cart: ...\ndef add_item(): ...\n", "src/new.py": "a = 1\n"})
    diff = shop.json("dna-diff")
    relations = {each["text"].partition(":")[0]: each["relation"] for each in diff["touched"]}
    assert relations == {"Carts": "breaks", "Discounts": "implements"}
    assert diff["offDna"] == ["src/new.py"]
    [planned] = shop.json("dna-diff", "src/refunds.py")["touched"]
    assert planned["text"].startswith("Refunds")


def test_over_mcp(shop):
    with connect(shop) as agent:
        agent.handshake()
        assert agent.call("dna_coverage").startswith("7 inferred clauses: 2 missing, 2 partial")
        assert "Cancel an order" in agent.call("dna_query", topic="cancel")
        assert "no clause" in agent.refused("dna_query", clause="INF-0")
        assert "Show an order" in agent.call("dna_diff", changedFiles=["src/api.py"])
        assert "DELETE /api/v1/orders/{id}" in agent.call("whats_next", limit=1)
        shop.write({"src/more.py": '@app.delete("/api/v1/orders/{n}")\ndef drop(n): ...\n'})
        assert "DELETE" not in agent.call("whats_next")


def test_a_doc_may_name_a_function_through_its_module(repo):
    readme = "# Tax\nCall `shop.tax.rate`, `shop.tax.waive()` and `os.path.normcase()`."
    repo.commit({"shop/tax.py": "def rate(): ...", "README.md": readme})
    clause = repo.run("dna-coverage").stdout.splitlines()[1]
    assert "[partial]" in clause
    assert clause.endswith("lacks shop.tax.waive()")


def test_a_query_with_no_clauses_says_how_to_write_one(repo):
    repo.commit({"a.py": "A = 1"})
    assert repo.run("dna-query").stdout.splitlines()[1] in repo.run("dna-coverage").stdout
