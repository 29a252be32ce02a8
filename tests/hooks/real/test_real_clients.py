"""The real CLIs, wired by `init` alone. This shows what reaches a model, not whether it obeys."""

import re

import pytest

from tests.decisions.records import DECISIONS, gotcha
from tests.hooks.real.programs import CHOSEN, PROGRAMS, converse, prepare
from tests.support.hooks import events
from tests.support.visits import Visitor


@pytest.mark.parametrize("name", CHOSEN or PROGRAMS)
def test_a_session_of_the_real_client(shop, name):
    shop.write({f"{DECISIONS}/columns.md": gotcha(["table.py"]), "ci/README.md": ""})
    prepare(name, shop)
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
    if name == "opencode":
        # `opencode run` exits as soon as the agent is idle, so nothing can keep that one working.
        del script[-2]
    first, *later = converse(name, shop.path, [step for step, _ in script])

    visit = re.search(r"visit: (\w{12})", first)[1]
    assert first.count("this is your handshake") == 1
    for (_, expected), before, after in zip(script, [first, *later], later, strict=False):
        assert not expected or (expected in after and expected not in before), expected
    assert not (shop.path / "ci/deploy.py").exists()
    assert shop.read("new.py") == shop.read("table.py") == "X = 1\n"
    assert events(shop, "claim")[0]["visit"] == visit
    (departure,) = events(shop, "depart")
    assert (departure["visit"], departure["who"]) == (visit, name)
    assert departure["filesTouched"] == ["LICENSE", "held.py", "new.py", "table.py"]
    assert departure["summary"].endswith("I added three files.")


@pytest.mark.parametrize("place", ["root", "subfolder", "worktree", "worktree's subfolder"])
@pytest.mark.parametrize("name", CHOSEN or PROGRAMS)
def test_wherever_it_starts_it_is_briefed_guarded_and_saved(shop, name, place):
    shop.write({"pkg/tidy.sh": "echo 'C = 1' > \"$1\"\n"})
    prepare(name, shop)
    here = shop.add_worktree(shop.path.parent / "side", "side") if "worktree" in place else shop
    here.write({"pkg/c.py": "C = 'by a person'\n"})
    program, package = PROGRAMS[name], here.path / "pkg"
    steps = [
        program.shell("git reset --hard"),
        program.write(str(package / "new.py"), "N = 'by an agent'\n"),
        program.shell(f"sh {package}/tidy.sh {package}/c.py"),
        "Done.",
    ]
    first, refused, _, told = converse(name, package if "subfolder" in place else here.path, steps)

    assert first.count("this is your handshake") == told.count("this is your handshake") == 1
    assert refused.count("would destroy") == 1
    assert told.count("wiped uncommitted work that is not yours: pkg/c.py") == 1
    (package / "new.py").unlink()
    here.run("rescue", *re.search(r"`repotector rescue ([^`]+)`", told)[1].split())
    assert here.read("pkg/c.py") == "C = 'by a person'\n"
    assert re.search(rf"pkg/new.py.*{name}", here.run("rescue").stdout)
    (departure,) = events(shop, "depart")
    assert departure["who"] == (name if here is shop else f"{name}@side")
