"""How branches are merged: squashes, the user's drivers and `rerere`, and keeping both sides."""

from tests.support.landing import TESTS
from tests.support.needs import posix_only

pytestmark = posix_only


def test_a_squash_is_one_commit_and_nothing_lands_twice(shop):
    shop.branch("lower", {"log.txt": "one\n"})
    shop.branch("lower", {"log.txt": "one\ntwo\n"}, "lower")
    shop.branch("upper", {"log.txt": "one\n2\n"}, "lower")
    shop.land("upper", "lower", "--squash")
    assert shop.git("log", "--format=%s").split("\n") == [
        "Work on upper",
        "Work on lower",
        "change",
    ]
    shop.commit({"log.txt": "1\n2\n"})
    assert shop.land("upper", "lower")["alreadyLanded"] == ["upper", "lower"]
    shop.branch("upper", {"more.txt": ""}, "upper")
    assert shop.land("upper", "--squash")["landed"] == ["upper"]
    assert shop.git("show", "--name-only", "--format=") == "more.txt"


def test_the_merge_driver_is_the_one_that_main_names(shop):
    shop.git("config", "merge.sum.driver", "sh sum.sh %A %B")
    script = 'echo $(($(cat "$1") + $(cat "$2"))) > "$1"\n'
    shop.commit({".gitattributes": "total merge=sum\n", "sum.sh": script, "total": "0\n"})
    names = [shop.branch(f"add{number}", {"total": f"{number}\n"}) for number in (2, 3)]
    shop.git("switch", "-qc", "elsewhere")
    shop.commit({".gitattributes": None, "sum.sh": None}).land(*names)
    assert shop.git("show", "main:total") == "5"


def test_a_resolution_that_rerere_recorded_is_used(shop):
    shop.git("config", "rerere.enabled", "true")
    notes = shop.read("notes.txt")
    names = [shop.branch(name, {"notes.txt": notes.replace("line 7", name)}) for name in "abc"]
    shop.git("switch", "-qc", "trying", "a")
    shop.git("merge", "b", status=1)
    shop.commit({"notes.txt": notes.replace("line 7", "a and b")}).git("switch", "-q", "main")
    answer = shop.land(*names, status=1)
    assert answer["plan"][1]["resolved"] == [{"path": "notes.txt", "by": "rerere"}]
    assert answer["landed"] == ["a", "b"]
    assert shop.read("notes.txt") == notes.replace("line 7", "a and b")


def test_both_additions_land_only_once_a_check_has_passed_on_them(shop):
    tax = shop.read("tax.py")
    for name in ("one", "two"):
        shop.branch(name, {"tax.py": f"{tax}\n\ndef {name}():\n    return 1\n"})
    unchecked = shop.refusal("one", "two")
    assert "a check on this file would let Repotector keep both" in unchecked["problems"][0]["text"]
    failing = shop.refusal("two", "--run", "if grep -q two tax.py; then false; fi")
    assert (failing["kind"], "both sides" in failing["reason"]) == ("check", True)
    assert "resolved by Repotector" in shop.run("land", "two", "--run", TESTS).stdout
    assert shop.read("tax.py").count("def ") == 3
    assert "resolved by Repotector" in shop.git("log", "-1")
