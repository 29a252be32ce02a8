"""Kills a lander at every step, and fills the rest of the rounds with the other faults."""

from __future__ import annotations

import random
import sys
from argparse import ArgumentParser
from collections import Counter

from benchmarks.landing.rounds import (
    FULL_DISK,
    KILL,
    MOVE,
    RACE,
    Plan,
    play,
    scratch_home,
    steps_in_a_landing,
)


def main() -> int:
    parser = ArgumentParser(description=__doc__)
    parser.add_argument("--rounds", type=int, default=500)
    parser.add_argument("--seed", type=int, default=0)
    parser.add_argument("--part", default="1/1", help="play one share of the rounds, as in 2/3")
    options = parser.parse_args()
    chance = random.Random(options.seed)
    steps = {each: len(steps_in_a_landing(is_pushed=each)) for each in (False, True)}
    print(f"a landing has {steps[False]} steps, and {steps[True]} with --push", flush=True)
    plans = [Plan(KILL, each, step) for each in steps for step in range(steps[each])]
    while len(plans) < options.rounds:
        fault, is_pushed = chance.choice([FULL_DISK, FULL_DISK, RACE, MOVE]), chance.random() < 0.5
        plans.append(Plan(fault, is_pushed, chance.randrange(steps[is_pushed])))
    chance.shuffle(plans)
    part, parts = map(int, options.part.split("/"))
    struck: Counter[str] = Counter()
    failed = 0
    for number, outcome in enumerate(
        play(plans[: options.rounds][part - 1 :: parts], options.seed), 1
    ):
        struck[outcome.plan.fault if outcome.was_struck else "no fault reached"] += 1
        if outcome.problems:
            failed += 1
            print(outcome.plan, outcome.problems, outcome.output, sep="\n", file=sys.stderr)
        print(f"{number} rounds, {failed} with harm: {dict(struck)}", flush=True)
    return 1 if failed else 0


if __name__ == "__main__":
    with scratch_home():
        sys.exit(main())
