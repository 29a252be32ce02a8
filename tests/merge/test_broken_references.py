from tests.merge.pairs import Pair, merges

CART = "import math\n\n\nclass Cart:\n    def total(self): ...\n\n\n\ndef show(value): ...\n"
PAY = "from cart import Cart, show\n\nshow(1)\nCart().total()\n"
CHANGED = CART.replace("total", "amount").replace("value", "value, width")


def test_a_trial_merge_names_the_use_the_definition_and_what_each_side_did(repo):
    _, alpha, beta = Pair.of(repo.commit({"cart.py": CART}))
    alpha.write({"cart.py": CHANGED})
    beta.write({"pay.py": "import cart\n"})
    assert "checked: names, members and calls in python" in alpha.run("merge-check").stdout
    beta.write({"pay.py": PAY})
    found = merges(alpha, status=1)["beta"]["regressions"]
    assert [(each["line"], each["message"]) for each in found] == [
        (
            3,
            "alpha changed `show` in cart.py, beta added a use of it: "
            "calls `show` (cart.py:9) without `width`, which it requires",
        ),
        (
            4,
            "alpha removed `total` from cart.py, beta added a use of it: "
            "uses `total`, which `Cart` (cart.py:4) does not have",
        ),
    ]


def test_a_break_that_was_committed_past_the_hooks_still_fails_until_it_is_accepted(repo):
    repo.commit({"cart.py": CART, "pay.py": PAY, "old.rb": "puts 1\n"}).guard()
    repo.commit({"cart.py": CART.replace("total", "amount")})
    (finding,) = repo.json("gates", status=1)["regressions"]
    assert (finding["gate"], finding["path"]) == ("broken-references", "pay.py")
    repo.run("accept", finding["id"], "--why", "it is added at run time")
    covered = "checked: names, members and calls in python; only imports in ruby"
    assert covered in repo.run("gates").stdout


def test_the_search_stops_once_there_is_plenty_to_mend(repo):
    repo.commit({"cart.py": CART, **{f"pay_{n}.py": PAY for n in range(30)}}).guard()
    repo.write({"cart.py": CART.replace("total", "amount")})
    report = repo.json("gates", status=1)
    assert len(report["regressions"]) == 20
    assert report["warnings"][0]["message"] == "stopped here, with 10 files still to check"
