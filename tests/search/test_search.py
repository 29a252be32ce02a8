import hashlib

import pytest

from tests.support.mcp import connect

GUIDE = """
    ---
    title: Guide
    ---
    # Guide
    ## Refunds
    Money goes back to the card within a week.
    ```sh
    # Not a heading
    ```
    ## Shipping
    Parcels leave on Mondays.
"""


@pytest.fixture
def shop(repo):
    return repo.commit(
        {
            "shop/net.py": '''
                def fetch(url): ...

                def retry_with_backoff(call, tries=3):
                    """Call again after a growing pause."""
                    return call()
            ''',
            "web/dates.ts": "/** A header's time. */\nexport function parseHTTPDate(s: string) {}",
            "shop/cart.py": "class Cart:\n    def total(self): ...",
            "shop/tax.py": "RATE = 1",
            "tests/test_net.py": "def test_retry_with_backoff(): ...",
            "vendor/lib.py": "def retry_with_backoff(): ...",
            "docs/guide.md": GUIDE,
        }
    )


def found(repo, text, command="find-existing"):
    return [(hit["path"], hit["line"], hit["symbol"]) for hit in repo.json(command, text)["hits"]]


def test_own_code_comes_before_tests_and_vendored_copies(shop):
    hits = found(shop, "retrying requests with a backoff")
    assert hits[0] == ("shop/net.py", 3, "retry_with_backoff")
    assert [path for path, _, _ in hits[1:]] == ["tests/test_net.py", "vendor/lib.py"]


@pytest.mark.parametrize("text", ["parse http dates", "parse_http_date", "time of a header"])
def test_identifiers_are_split_and_doc_comments_count(shop, text):
    assert found(shop, text)[0] == ("web/dates.ts", 2, "parseHTTPDate")


def test_a_hit_shows_signature_and_purpose(shop):
    assert shop.run("find-existing", "backoff", "--limit", "1").stdout.splitlines()[1:] == [
        "shop/net.py:3  def retry_with_backoff(call, tries=3)",
        "    Call again after a growing pause.",
    ]


def test_history_knows_words_that_the_code_does_not(shop):
    shop.commit({"shop/tax.py": "RATE = 2"}, "Round the levy on a cart")
    assert "shop/tax.py" in [path for path, _, _ in found(shop, "levy on a cart")]
    shop.git("commit", "-q", "--amend", "-m", "Something else")
    assert "shop/tax.py" not in [path for path, _, _ in found(shop, "levy on a cart")]


def test_the_index_follows_edits_in_each_worktree(shop):
    assert found(shop, "coupon") == []
    worktree = shop.add_worktree("../feature", "feature")
    worktree.write({"shop/caf\udce9.py": "def apply_coupon(): ...", "shop/cart.py": None})
    assert found(worktree, "coupon") == [("shop/caf\udce9.py", 1, "apply_coupon")]
    assert found(worktree, "cart total") == []
    assert found(shop, "coupon") == []


def test_a_section_is_found_and_its_reference_returns_it(shop):
    hit = shop.json("atlas-query", "when does money go back")["hits"][0]
    assert (hit["reference"], hit["symbol"]) == ("docs/guide.md#refunds", "Guide > Refunds")
    section = shop.json("atlas-query", hit["reference"])["text"]
    assert section.startswith("## Refunds\nMoney") and section.endswith("# Not a heading\n```")
    assert (
        'did you mean "refunds"' in shop.run("atlas-query", "docs/guide.md#refund", status=2).stderr
    )


def test_files_and_definitions_can_be_asked_for(shop):
    assert found(shop, "cart.py", "atlas-query")[0] == ("shop/cart.py", 1, "")
    assert shop.json("atlas-query", "shop/cart.py:2")["text"] == "    def total(self): ..."


def test_routes_are_found_by_their_path(shop):
    source = """
        from flask import Flask
        app = Flask("shop")
        @app.post("/orders/<id>/cancel")
        def undo(): ...
    """
    hits = found(shop.write({"shop/web.py": source}), "cancel an order", "atlas-query")
    assert hits[0] == ("shop/web.py", 3, "POST /orders/<id>/cancel")


def test_a_query_is_never_syntax(shop):
    assert found(shop, 'backoff" NOT (x* NEAR name:^')[0][0] == "shop/net.py"
    assert "no word to search for" in shop.run("find-existing", "*", status=2).stderr


def test_no_hit_in_a_shallow_atlas_is_not_leave_to_build(repo):
    reply = repo.write({"main.lua": "print(1)"}).run("find-existing", "coupon").stdout
    assert "incomplete: lua files are searched as text only" in reply


def test_a_key_is_neither_shown_nor_indexed(shop):
    key = "ghp_" + hashlib.sha256(b"seed").hexdigest()[:36]
    shop.write({"shop/login.py": f"def login():\n    return '{key}'"})
    assert found(shop, "login")[0][0] == "shop/login.py"
    assert shop.json("atlas-query", "shop/login.py:1")["text"].endswith(
        "return '[redacted github-token]'"
    )
    cache = (file for file in (shop.path / ".git/repotector").rglob("*") if file.is_file())
    assert not any(key[4:].encode() in file.read_bytes() for file in cache)


def test_a_damaged_or_unwritable_index_still_answers(shop):
    expected = found(shop, "backoff")
    (index,) = shop.path.glob(".git/repotector/cache/*/*.search")
    index.write_bytes(b"garbage" * 999)
    assert found(shop, "backoff") == expected
    index.unlink()
    index.mkdir()
    assert found(shop, "backoff") == expected


def test_over_mcp(shop):
    with connect(shop) as agent:
        agent.handshake()
        assert "shop/net.py:3" in agent.call("find_existing", intent="retry")
        assert "> Parcels leave" in agent.call("atlas_query", query="docs/guide.md#shipping")


def test_an_excerpt_hides_whatever_is_called_a_secret(shop):
    shop.write(
        {
            ".env": "STRIPE=plain-value",
            "conf.py": 'def connect():\n    db_password: str = "plain-value"\n    token = read()',
            "conf.yaml": "user: ann\npassword: plain-value",
        }
    )
    refused = shop.run("atlas-query", ".env:1", status=2)
    assert "may hold credentials" in refused.stderr
    assert shop.json("atlas-query", "conf.py:1")["text"].splitlines()[1:] == [
        "    db_password: str = [redacted]",
        "    token = read()",
    ]
    assert shop.json("atlas-query", "./conf.yaml:1")["text"] == "user: ann\npassword: [redacted]"


def test_a_section_is_returned_with_those_below_it(shop):
    shop.write({"a.md": "# A\n## B\n### C\nwords\n## D\nmore"})
    assert shop.json("atlas-query", "a.md#b")["text"] == "## B\n### C\nwords"


def test_a_match_in_the_text_points_at_its_place(shop):
    code = "class Big:\n    a = 1\n    b = 2\n\ndef small():\n    return 'zebra'"
    shop.write({"zoo.py": code, "zoo.sh": "set -e\necho zebra"})
    assert sorted(found(shop, "zebra")) == [("zoo.py", 5, "small"), ("zoo.sh", 2, "")]


def test_a_hit_names_the_other_matches_of_its_file(shop):
    shop.write({"when.py": "def parse_span(): ...\ndef parse_long_span(): ...\ndef other(): ..."})
    assert shop.run("find-existing", "parse span").stdout.splitlines()[1:3] == [
        "when.py:1  def parse_span()",
        "    also here: parse_long_span:2",
    ]


def test_text_without_spaces_is_found(shop):
    shop.write({"a.md": "# 税\n商品の消費税を計算する"})
    assert found(shop, "消費税", "atlas-query") == [("a.md", 1, "税")]


def test_an_answer_offers_more_and_warns_only_with_cause(shop):
    shop.write({"build.sh": "make", "a.md": "# Zebra\none\n# Zebra\ntwo"})
    assert shop.run("atlas-query", "zebra").stdout.splitlines() == [
        "2 hits, best first, from 1 matching file:",
        "a.md#zebra  Zebra",
        "a.md#zebra-1  Zebra",
    ]
    assert "raise the limit" in shop.run("find-existing", "backoff", "--limit", "1").stdout
    assert "incomplete: shell" in shop.run("find-existing", "giraffe").stdout


def test_a_setting_that_was_committed_with_the_code_is_no_hit(repo):
    repo.commit({"README.md": "A shop."})
    repo.commit({"prices.py": "def add_up(prices): ...", "editor.json": "{}"}, "Add up prices")
    assert [hit["path"] for hit in repo.json("find-existing", "add up prices")["hits"]] == [
        "prices.py"
    ]
