"""Each round lands new branches under one fault, then lands them again, and looks for harm."""

from __future__ import annotations

import os
import random
import tempfile
from collections.abc import Iterator, Sequence
from contextlib import contextmanager, suppress
from importlib import import_module
from pathlib import Path
from pkgutil import walk_packages
from subprocess import CalledProcessError
from typing import NamedTuple

import repotector
from benchmarks.landing.faults import Fault, Lander, fill_disk, kill_after
from benchmarks.landing.world import World
from repotector.register.events import LAND
from repotector.workspace.workspace import Workspace

KILL, FULL_DISK, RACE, MOVE = "kill", "full disk", "race", "moving branch"
_ROUNDS_IN_A_WORLD = 20


class Plan(NamedTuple):
    fault: str
    is_pushed: bool
    step: int


class Outcome(NamedTuple):
    plan: Plan
    was_struck: bool
    """Whether the lander got as far as the fault's step."""
    problems: list[str]
    output: str


def steps_in_a_landing(*, is_pushed: bool) -> list[str]:
    """The steps of a landing that meets no fault."""
    import_ahead()
    with tempfile.TemporaryDirectory() as folder:
        world = World(Path(folder), is_pushed=is_pushed)
        for stem in ("first", "second"):
            arguments = _arguments(world, world.new_branches(stem, poisoned=False))
            status, output = Lander(str(world.clone), arguments).finish()
            assert status == 0, output
    return [line for line in output.splitlines() if line.startswith("step ")]


def play(plans: Sequence[Plan], seed: int) -> Iterator[Outcome]:
    """Plays the plans, several in each clone, so that what one leaves behind meets the next."""
    import_ahead()
    chance = random.Random(seed)
    for start in range(0, len(plans), _ROUNDS_IN_A_WORLD):
        with tempfile.TemporaryDirectory() as folder:
            worlds: dict[bool, World] = {}
            for number, plan in enumerate(plans[start : start + _ROUNDS_IN_A_WORLD], start):
                if plan.is_pushed not in worlds:
                    (place := Path(folder, str(number))).mkdir()
                    worlds[plan.is_pushed] = World(place, is_pushed=plan.is_pushed)
                outcome = _round(worlds[plan.is_pushed], plan, f"r{number}", chance)
                if outcome.problems:
                    del worlds[plan.is_pushed]
                yield outcome


def _round(world: World, plan: Plan, stem: str, chance: random.Random) -> Outcome:
    # A poisoned branch adds steps, and the kills are to meet each step of one fixed course.
    is_poisoned = plan.fault != KILL and chance.random() < 0.2
    names = world.new_branches(stem, poisoned=is_poisoned)
    squash = ["--squash"] if chance.random() < 0.4 else []
    arguments = _arguments(world, names) + squash
    rivals = []
    if plan.fault == RACE:
        if world.is_pushed:
            world.share(names)
        root = world.second_clone if world.is_pushed else world.clone
        rivals = [Lander(str(root), _arguments(world, names[::-1]) + squash)]
    lander = Lander(str(world.clone), arguments, _fault(world, plan, stem, chance), plan.step)
    results = [each.finish() for each in (lander, *rivals)]
    output = "".join(text for _, text in results)
    problems = world.harm()
    if plan.fault in (KILL, FULL_DISK):
        results = [Lander(str(world.clone), arguments).finish()]
        output += results[0][1]
        problems += world.harm()
    problems += (f"land ended with {status}" for status, _ in results if status != is_poisoned)
    problems += ["land crashed"] if "a fault in Repotector" in output else []
    problems += world.loose_ends() + world.unrecorded(_recorded(world))
    was_struck = plan.fault == RACE or f"step {plan.step} " in output.partition("\nstep 0 ")[0]
    return Outcome(plan, was_struck, problems, output)


def _fault(world: World, plan: Plan, stem: str, chance: random.Random) -> Fault | None:
    def move() -> None:
        with suppress(CalledProcessError):
            world.commit_by_hand(stem)

    return {
        KILL: kill_after(chance.choice([0, chance.uniform(0.001, 0.01)])),
        FULL_DISK: fill_disk(chance.choice([0, 512]), is_fatal=chance.random() < 0.3),
        MOVE: move,
    }.get(plan.fault)


def _arguments(world: World, names: list[str]) -> list[str]:
    return [*names, "--run", world.check, *(["--push"] if world.is_pushed else [])]


def _recorded(world: World) -> list[str]:
    names = []
    for clone in (world.clone, world.second_clone)[: 1 + world.is_pushed]:
        with Workspace(str(clone)) as workspace:
            events = workspace.register.events.latest(1000, LAND)
        names += [each["branch"] for event in events for each in event.data["branches"]]
    return names


def import_ahead() -> None:
    """Spares each fork the imports."""
    for module in walk_packages(repotector.__path__, "repotector."):
        if module.name.split(".")[1] in ("gates", "merge", "atlas", "register", "intent"):
            with suppress(ImportError):  # PostgreSQL's driver is optional.
                import_module(module.name)
    import_module("repotector.operations.land.land")


@contextmanager
def scratch_home() -> Iterator[None]:
    """Keeps the user's git settings and cache out of the benchmark."""
    with tempfile.TemporaryDirectory() as home:
        Path(home, ".gitconfig").write_text(
            "[user]\nname = Person\nemail = person@example.invalid\n"
        )
        os.environ.update(HOME=home, XDG_CACHE_HOME=home, XDG_CONFIG_HOME=home)
        yield
