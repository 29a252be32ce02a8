"""What must hold in every language that is read through a query file."""

import random

import pytest

from repotector.workspace.workspace import Workspace
from tests.languages import test_go, test_java, test_namespaces, test_rust

C = {
    "src/tax.h": "int rate(void);",
    "src/tax.c": '#include "tax.h"',
    "src/main.c": '#include "tax.h"\n#include <stdio.h>',
}
KOTLIN = {**test_namespaces.KOTLIN, "a.kt": "import shop.tax.Tax\nval t = Tax()\n"}
PHP = {**test_namespaces.PHP, "a.php": "<?php use Shop\\Cart; new Cart();"}
RUBY = {**test_namespaces.RUBY, "lib/a.rb": "require_relative 'shop/cart'"}
TAX_WITHOUT_RATE = "package com.acme.tax; public class Tax {}"

BREAKS = {
    "go function": (test_go.SHOP, {"tax/rate.go": "package tax\n"}, "main.go"),
    "rust item": (test_rust.SHOP, {test_rust.RATE: "pub struct Rate;"}, test_rust.TAX),
    "java class": (test_java.SHOP, {test_java.CART: None}, test_java.APP),
    "java static method": (test_java.SHOP, {test_java.TAX: TAX_WITHOUT_RATE}, test_java.APP),
    "c header": (C, {"src/tax.h": None, "src/tax.c": None}, "src/main.c"),
    "kotlin file": (KOTLIN, {"x/Tax.kt": None}, "a.kt"),
    "php class": (PHP, {"src/Cart.php": None}, "a.php"),
    "ruby file": (RUBY, {"lib/shop/cart.rb": None}, "lib/a.rb"),
}


@pytest.mark.parametrize(("project", "change", "user"), BREAKS.values(), ids=BREAKS)
def test_removing_what_is_still_used_is_a_regression(repo, project, change, user):
    repo.commit(project).guard().write(change)
    regressions = repo.json("gates", status=1)["regressions"]
    assert {(each["gate"], each["path"]) for each in regressions} == {("broken-imports", user)}


def test_moving_a_go_function_within_its_package_is_no_regression(repo):
    repo.commit(test_go.SHOP).guard()
    repo.write({"tax/rate.go": None, "tax/moved.go": test_go.SHOP["tax/rate.go"]})
    assert repo.json("gates")["regressions"] == []


def _damaged(text, rng):
    start = rng.randrange(len(text) + 1)
    return text[:start] + rng.choice(["", ".", "::", "{", '"']) + text[start + rng.randrange(6) :]


@pytest.mark.parametrize("seed", [1, 2])
def test_an_atlas_that_followed_edits_equals_a_cold_one(repo, tmp_path, seed):
    rng = random.Random(seed)
    files = {**test_go.SHOP, **test_java.SHOP, **test_rust.SHOP, **C}
    for number, (project, path, code, _) in enumerate(test_namespaces.RESOLVED):
        files |= {**project, path.replace(".", f"{number}."): code}
    files = {path: text for path, text in files.items() if isinstance(text, str)}
    repo.commit(files)
    for step in range(15):
        for path in rng.sample(sorted(files), 6):
            kin = [files[each] for each in files if each[-3:] == path[-3:]]
            removal = [None] * (repo.path / path).exists()
            choices = [files[path], files[path], rng.choice(kin), _damaged(files[path], rng)]
            repo.write({path: rng.choice(choices + removal)})
        with Workspace(str(repo.path)) as warm, Workspace(str(repo.path)) as cold:
            cold.atlases.folder = str(tmp_path / f"cold-{step}")
            assert warm.atlas.resolutions() == cold.atlas.resolutions(), f"step {step}"
            assert len(warm.atlas.importers_of()) > 5
