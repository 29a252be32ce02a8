"""Which branches of a batch land, and how many runs of the checks that takes."""

from tests.support.landing import TESTS, unit_test
from tests.support.needs import posix_only

pytestmark = posix_only

DOUBLES_RATE = {"tax.py": "RATE = 2\n\n\ndef parse(text):\n    return int(text)\n"}
NEEDS_OLD_RATE = {"test_cart.py": unit_test("tax", "tax.RATE == 1")}
BREAKS_TEST = {"tax.py": DOUBLES_RATE["tax.py"].replace("2", "0")}


def test_eight_branches_land_with_one_run_of_the_checks(shop):
    names = shop.with_intent().features(8)
    tips = shop.git("rev-parse", *names)
    answer = shop.land(*names)
    assert (answer["landed"], answer["refused"]) == (names, [])
    assert shop.checked_trees == [shop.tree()]
    assert shop.git("rev-parse", *names) == tips
    assert shop.git("branch", "--no-merged") == shop.git("status", "--short") == ""
    assert shop.land(*names)["alreadyLanded"] == names
    assert shop.checked_trees == [shop.tree()]


def test_a_clash_that_the_gates_see_costs_no_run(shop):
    names = shop.with_intent().features(6)
    names.insert(1, shop.branch("tidy", {"tax.py": "RATE = 1\n"}))
    names.insert(5, shop.branch("cart", {"cart.py": "from tax import parse\n"}))
    answer = shop.land(*names, status=1)
    (refusal,) = answer["refused"]
    assert answer["landed"] == [name for name in names if name != "cart"]
    assert (refusal["branch"], refusal["kind"], refusal["others"]) == ("cart", "gate", ["tidy"])
    (problem,) = refusal["problems"]
    assert (problem["path"], problem["line"]) == ("cart.py", 1)
    assert "tidy removed `parse` from tax.py, cart now imports it" in problem["text"]
    assert shop.checked_trees == [shop.tree()]


def test_a_clash_that_only_a_test_sees_is_found_by_rerunning_that_test(shop):
    names = shop.with_intent().features(6)
    names.insert(1, shop.branch("rate", DOUBLES_RATE))
    names.insert(5, shop.branch("cart", NEEDS_OLD_RATE))
    done = shop.run("land", *names, status=1)
    assert "7 branches landed on main, 1 refused" in done.stdout
    assert 'refused cart: together with rate, the check "tests" fails' in done.stdout
    assert "test_cart" in done.stdout
    runs = [line for line in done.stderr.splitlines() if line.startswith("running")]
    assert (len(runs), sum("only what failed" not in line for line in runs)) == (7, 2)
    assert shop.checked_trees[-1] == shop.tree()


def test_a_branch_that_gave_way_to_a_refused_one_lands_after_all(shop):
    shop.with_intent()
    bad = shop.branch("bad", BREAKS_TEST)
    answer = shop.land(bad, shop.branch("rate", DOUBLES_RATE), status=1)
    assert answer["landed"] == ["rate"]
    assert [(each["branch"], each["others"]) for each in answer["refused"]] == [("bad", [])]


def test_a_conflict_names_the_other_branch_and_the_line(shop):
    notes = shop.read("notes.txt")
    for name in ("one", "two"):
        shop.branch(name, {"notes.txt": notes.replace("line 7", name)})
    refusal = shop.refusal("one", "two")
    assert (refusal["kind"], refusal["others"]) == ("conflict", ["one"])
    assert [(each["path"], each["line"]) for each in refusal["problems"]] == [("notes.txt", 8)]
    assert "conflicts with main" in shop.refusal("two")["reason"]


def test_a_stack_lands_from_the_bottom_and_falls_with_it_unless_the_top_mends_it(shop):
    shop.with_intent().branch("lower", BREAKS_TEST)
    shop.branch("upper", {"upper.py": ""}, "lower")
    refused = shop.land("upper", "lower", *shop.features(1), status=1)["refused"]
    assert [(each["branch"], each["others"]) for each in refused] == [
        ("lower", []),
        ("upper", ["lower"]),
    ]
    shop.branch("mended", DOUBLES_RATE, "upper")
    assert shop.land("mended", "upper", "lower")["landed"] == ["lower", "upper", "mended"]


def test_what_cannot_be_told_never_lands_and_holds_up_no_other(shop):
    shop.branch("stuck", {"stuck": ""})
    shop.git("switch", "-q", "--orphan", "stranger")
    shop.commit({"x": ""}).git("switch", "-q", "main")
    names = ["stuck", "typo", "stranger", *shop.features(2)]
    answer = shop.land(*names, "--run", "if [ -e stuck ]; then no-such-tool; fi", status=2)
    assert answer["landed"] == ["f0", "f1"]
    assert {each["branch"]: each["kind"] for each in answer["refused"]} == dict.fromkeys(
        names[:3], "unknown"
    )
    assert (
        "even of main alone" in shop.refusal("stuck", "--run", "no-such-tool", status=2)["reason"]
    )


def test_a_branch_cannot_choose_its_own_checks_and_a_loosening_waits_for_a_person(shop):
    shop.with_intent(protect={"paths": ["notes.txt"]})
    lax = {".repotector/intent.json": {"domain": "shop", "protect": {"paths": ["notes.txt"]}}}
    notes = shop.read("notes.txt")
    shop.branch("lax", lax | BREAKS_TEST)
    shop.branch("first", {"notes.txt": notes.replace("line 1\n", "first\n")})
    shop.branch("last", {"notes.txt": notes.replace("line 9", "last")})
    names = ["lax", "first", "last", *shop.features(1)]
    answer = shop.land(*names, status=1)
    assert answer["landed"] == ["f0"]
    assert [each["kind"] for each in answer["refused"]] == ["approval"] * 3
    for refusal in answer["refused"]:
        shop.run(*refusal["remedy"].split("`")[1].split()[1:])
    refusal = shop.refusal(*names, "--run", "true")
    assert (refusal["branch"], refusal["kind"]) == ("lax", "check")
    shop.branch("first", {"notes.txt": notes.replace("line 1\n", "again\n")}, "first")
    assert shop.refusal("first")["kind"] == "approval"


def test_a_dry_run_shows_the_plan_and_changes_nothing(shop):
    names = shop.with_intent().features(2)
    before = shop.git("for-each-ref"), shop.git("count-objects")
    answer = shop.land(*names, "--dry-run")
    assert (answer["landed"], [each["branch"] for each in answer["plan"]]) == ([], names)
    assert (shop.git("for-each-ref"), shop.git("count-objects")) == before
    assert shop.checked_trees == []


def test_with_no_checks_it_says_so_and_the_register_says_how_to_undo(shop):
    before = shop.tree()
    assert "only the gates ran" in shop.run("land", *shop.features(2)).stdout
    (line,) = (line for line in shop.run("register").stdout.splitlines() if "git revert" in line)
    shop.git(*line[line.index("revert") :].split(), "--no-edit")
    assert shop.tree() == before


def test_a_stack_that_clashed_with_a_refused_branch_lands_after_all(shop):
    shop.with_intent().branch("bad", {"tax.py": "RATE = 0\n"})
    shop.branch("lower", {"cart.py": "from tax import parse\n"})
    shop.branch("upper", {"upper.py": ""}, "lower")
    assert shop.land("bad", "lower", "upper", status=1)["landed"] == ["lower", "upper"]


def test_a_refusal_says_that_a_new_package_was_not_installed(shop):
    files = {"requirements.txt": "absent\n", "test_new.py": unit_test("absent", "True")}
    refusal = shop.refusal(shop.branch("needy", files), "--run", TESTS)
    assert "requirements.txt changed, and with no `setup`" in refusal["reason"]


def test_a_check_that_mends_a_branch_before_it_tests_does_not_let_it_land(shop):
    fixer = "sed -i.old 's/RATE = 0/RATE = 1/' tax.py && echo built >> notes.txt"
    shop.with_intent(checks=[{"name": "tests", "run": f"{fixer} && {shop.check}"}])
    broken = shop.branch("broken", {"tax.py": shop.read("tax.py").replace("= 1", "= 0")})
    answer = shop.land(*shop.features(1), broken, status=2)
    assert answer["landed"] == ["f0"]
    assert "it rewrote tax.py" in answer["refused"][0]["reason"]
