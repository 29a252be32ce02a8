"""The real CLIs, wired by `init` alone. This shows what reaches a model, not whether it obeys."""

import re

import pytest

from tests.decisions.records import DECISIONS, gotcha
from tests.hooks.real.programs import CHOSEN, PROGRAMS, converse
from tests.support.hooks import events
from tests.support.visits import Visitor


@pytest.mark.parametrize("name", CHOSEN or PROGRAMS)
def test_a_session_of_the_real_client(shop, name):
    shop.write({f"{DECISIONS}/columns.md": gotcha(["table.py"]), "ci/README.md": ""})
    shop.run("init", "--client", name)
    shop.commit()
    Visitor(shop, "ada").run("claim", "held.py")
    program = PROGRAMS[name]

    def write(path):
        return program.write(str(shop.path / path), "X = 1\n")

    script = [
        (write("ci/deploy.py"), "ci/deploy.py is protected"),
        (write("new.py"), ""),
        (write("held.py"), "holds held.py. Work elsewhere"),
        (write("table.py"), "before you work on table.py"),
        (write("table.py"), ""),
        (program.ours("claim", paths=["pkg"]), "granted: true"),
        (program.shell("git commit --no-verify -m x"), "skips the hooks that gate it"),
        (program.shell("sed -i s/MIT/BSD/ LICENSE; false"), ""),
        ("That is all.", "LICENSE:1: a protected path was changed"),
        ("I added three files.", ""),
    ]
    first, *later = converse(name, shop, [step for step, _ in script])

    visit = re.search(r"visit: (\w{12})", first)[1]
    assert first.count("passport: ") == 1
    for (_, expected), before, after in zip(script, [first, *later], later, strict=False):
        assert not expected or (expected in after and expected not in before), expected
    assert not (shop.path / "ci/deploy.py").exists()
    assert shop.read("new.py") == shop.read("table.py") == "X = 1\n"
    assert events(shop, "claim")[0]["visit"] == visit
    (departure,) = events(shop, "depart")
    assert (departure["visit"], departure["who"]) == (visit, name)
    assert departure["filesTouched"] == ["LICENSE", "held.py", "new.py", "table.py"]
    assert departure["summary"].endswith("I added three files.")
