"""What the gates find in the merge alone, and who is named for it."""

import pytest

from tests.merge.pairs import (
    SHOP,
    UTIL,
    WITHOUT_PARSE,
    Pair,
    failing_pairs,
    merges,
    story,
    verdicts,
)
from tests.support.repos import code_lines

USER = {"shop/report.py": "from shop.util import parse\n"}
LAYERS = [
    {"name": "ui", "paths": ["ui/**"], "mayImport": []},
    {"name": "db", "paths": ["db/**"]},
]


def stories(repo, target="beta"):
    merge = merges(repo, status=1)[target]
    return [(each["gate"], each["path"], story(each)) for each in merge["regressions"]]


def test_one_removes_a_name_that_the_other_begins_to_import(repo):
    _, alpha, beta = Pair.of(repo.commit(SHOP).guard())
    alpha.write({"shop/util.py": WITHOUT_PARSE})
    beta.write(USER)
    told = "alpha removed `parse` from shop/util.py, beta now imports it"
    assert stories(alpha) == stories(beta, "alpha") == [("broken-imports", "shop/report.py", told)]
    assert merges(alpha, status=1)["beta"]["conflicts"] == []
    assert (
        f"  regression: {told}\n    shop/report.py:1: " in alpha.run("merge-check", status=1).stdout
    )


@pytest.mark.parametrize(
    ("ours", "theirs", "told"),
    [
        (
            {"shop/util.py": None, "shop/text.py": UTIL},
            USER,
            "alpha moved shop/util.py to shop/text.py, beta now imports it",
        ),
        ({"shop/util.py": None}, USER, "alpha deleted shop/util.py, beta now imports it"),
        (
            {"shop/util.py": None},
            {"shop/report.py": "from shop import util\n"},
            "alpha deleted shop/util.py, beta now imports it",
        ),
        (
            {"web/money.ts": "export const toCents = 1;\n"},
            {"web/cart.ts": 'import { cents } from "./index";\n'},
            "alpha removed `cents` from web/money.ts, beta now imports it",
        ),
        (
            {"tool.py": None},
            {"run.py": "import tool\n"},
            "alpha deleted tool.py, beta now imports it",
        ),
    ],
)
def test_a_repository_that_was_never_set_up_is_judged_by_the_defaults(repo, ours, theirs, told):
    web = {
        "web/money.ts": "export const cents = 1;\n",
        "web/index.ts": 'export * from "./money";\n',
    }
    _, alpha, beta = Pair.of(repo.commit(SHOP | web | {"tool.py": "X = 1\n"}))
    alpha.write(ours)
    beta.commit(theirs)
    assert [each[2] for each in stories(alpha)] == [told]


def test_a_repository_that_was_never_set_up_has_no_line_budget(repo):
    text = "".join(f"n{number} = 1\n" for number in range(290))
    _, alpha, beta = Pair.of(repo.commit({"big.py": text}))
    alpha.write({"big.py": "print(1)\n" * 8 + text})
    beta.write({"big.py": text + "print(2)\n" * 8})
    assert alpha.json("merge-check")["verdict"] == "pass"


def test_each_missing_name_of_one_line_has_its_own_story(pair):
    pair.alpha.write({"shop/util.py": "OTHER = 1\n"})
    pair.beta.write({"shop/report.py": "from shop.util import parse, show\n"})
    assert [each[2].split("`")[1] for each in stories(pair.alpha)] == ["parse", "show"]


def test_a_cycle_that_each_side_built_half_of(repo):
    files = {"a.py": "", "b.py": "import c\n", "c.py": ""}
    _, alpha, beta = Pair.of(repo.commit(files).guard(gates={"cycles": "error"}))
    alpha.write({"a.py": "import b\n"})
    beta.write({"c.py": "import a\n"})
    told = "alpha made a.py import b.py, beta made c.py import a.py"
    assert stories(alpha) == [("cycles", path, told) for path in files]
    assert alpha.run("merge-check", status=1).stdout.count(told) == 1


def test_a_move_that_puts_a_new_import_across_a_boundary(repo):
    _, alpha, beta = Pair.of(
        repo.commit({"db/rows.py": "ROWS = 1\n", "misc/page.py": UTIL}).guard(
            boundedContexts=LAYERS
        )
    )
    alpha.write({"misc/page.py": None, "ui/page.py": UTIL})
    beta.write({"misc/page.py": f"from db.rows import ROWS\n{UTIL}"})
    told = "alpha moved misc/page.py to ui/page.py, beta made misc/page.py import db/rows.py"
    assert stories(alpha) == [("boundaries", "ui/page.py", told)]


def test_a_rule_that_main_gained_since_the_branch_left(repo):
    main, alpha, _ = Pair.of(repo.commit({"db/rows.py": "ROWS = 1\n", "ui/page.py": ""}).guard())
    alpha.write({"ui/page.py": "from db.rows import ROWS\n"})
    main.guard(boundedContexts=LAYERS)
    told = "main changed .repotector/intent.json, alpha made ui/page.py import db/rows.py"
    assert stories(alpha, "main") == [("boundaries", "ui/page.py", told)]


@pytest.fixture
def budgeted(repo):
    repo.commit({"big.py": code_lines(80)}).guard(standards={"maxFileLines": 100})
    return Pair.of(repo)


def test_a_budget_is_exceeded_only_together(budgeted):
    _, alpha, beta = budgeted
    alpha.write({"big.py": code_lines(15, "first") + code_lines(80)}).run("gates")
    beta.write({"big.py": code_lines(80) + code_lines(12, "later")}).run("gates")
    assert stories(alpha) == [
        ("line-budget", "big.py", "alpha added 15 lines, beta added 12 lines")
    ]


def test_a_side_cannot_loosen_the_policy_of_its_own_merge(budgeted):
    _, alpha, beta = budgeted
    loose = {"domain": "shop", "standards": {"maxFileLines": 999}}
    alpha.commit(
        {"big.py": code_lines(15, "first") + code_lines(80), ".repotector/intent.json": loose}
    )
    beta.write({"big.py": code_lines(80) + code_lines(12, "later")})
    assert [each[0] for each in stories(alpha)] == ["line-budget"]


def test_a_set_up_that_is_not_committed_yet_is_used(repo):
    _, alpha, beta = Pair.of(repo.commit({"big.py": code_lines(80)}))
    alpha.write({".repotector/intent.json": {"domain": "shop", "standards": {"maxFileLines": 100}}})
    alpha.write({"big.py": code_lines(15, "first") + code_lines(80)})
    beta.write({"big.py": code_lines(80) + code_lines(12, "later")})
    assert [each[0] for each in stories(alpha)] == ["line-budget"]


def test_what_one_side_breaks_alone_is_not_the_merges(budgeted):
    _, alpha, beta = budgeted
    alpha.write(
        {"big.py": code_lines(40, "first") + code_lines(80), "a.py": "from big import no\n"}
    )
    beta.write({"big.py": code_lines(80) + code_lines(18, "later")})
    merge = merges(alpha, status=0)["beta"]
    assert (merge["regressions"], merge["warnings"]) == ([], [])


def test_a_protected_file_that_both_edited_is_no_regression(repo):
    _, alpha, beta = Pair.of(repo.commit(SHOP).guard(protect={"paths": ["shop/util.py"]}))
    alpha.write({"shop/util.py": f"# first\n{UTIL}"})
    beta.write({"shop/util.py": f"{UTIL}# last\n"})
    assert verdicts(alpha, status=0)["beta"] == "pass"


def test_what_main_removed_is_not_blamed_on_a_newer_branch(pair):
    pair.alpha.write(USER)
    pair.main.commit({"shop/util.py": WITHOUT_PARSE})
    pair.beta.git("merge", "main")
    assert failing_pairs(pair.beta.write({"README.md": "# B\n"})) == [("alpha", "main")]


def test_conflict_markers_cause_no_regression(budgeted):
    _, alpha, beta = budgeted
    alpha.write({"big.py": code_lines(80) + code_lines(15, "first")})
    beta.write(
        {
            "big.py": code_lines(80) + code_lines(15, "later"),
            "a.py": "from big import later_00001\n",
        }
    )
    merge = merges(alpha, status=1)["beta"]
    assert (len(merge["conflicts"]), merge["regressions"], merge["warnings"]) == (1, [], [])


def test_a_conflict_does_not_hide_a_regression_in_the_same_file(pair):
    pair.alpha.write({"shop/util.py": f"{WITHOUT_PARSE}LIMIT = 1\n"})
    pair.beta.write({"shop/util.py": f"{UTIL}LIMIT = 2\n", **USER})
    merge = merges(pair.alpha, status=1)["beta"]
    assert (len(merge["conflicts"]), len(merge["regressions"])) == (1, 1)
