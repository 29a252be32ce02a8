"""What happens in the demo. Every line under a command is that command's own output."""

from __future__ import annotations

import tempfile
import time
from collections.abc import Callable, Iterator
from typing import Any, NamedTuple

from repotector.operations.demo import shop
from repotector.operations.demo.sandbox import CommandRun, Sandbox

_MAIN, _PRICES, _COUPONS = "shop", "prices", "coupons"
_REFUSED = 1
_OPENING = (
    "A small shop, in a temporary repository: `init` and `hooks` have run, one\n"
    "decision is on record, and two worktrees wait. All that follows runs now."
)


class Scene(NamedTuple):
    title: str
    steps: list[CommandRun]


class Demo(NamedTuple):
    scenes: list[Scene]
    seconds: float

    def text(self) -> str:
        """The closing lines. The scenes themselves were printed as they were played."""
        return (
            f"\nDone in {self.seconds:.1f} s, and the temporary repository is removed.\n"
            "In your own: `repotector init`, then `repotector ui` to watch."
        )

    def data(self) -> dict[str, Any]:
        scenes = [
            {"title": title, "steps": [step._asdict() for step in steps]}
            for title, steps in self.scenes
        ]
        return {"scenes": scenes, "seconds": round(self.seconds, 2)}


def demo(tell: Callable[[str], object]) -> Demo:
    """Play each scene, and `tell` its lines as they come."""
    start = time.monotonic()
    scenes = []
    with tempfile.TemporaryDirectory(prefix="repotector-demo-") as folder:
        tell(_OPENING)
        sandbox = Sandbox(folder)
        _set_up(sandbox)
        for number, (title, play) in enumerate(_SCENES, 1):
            tell(f"\n{number}. {title}:")
            steps = []
            for step in play(sandbox):
                if isinstance(step, str):
                    tell(f"  # {step}")
                else:
                    tell(step.text())
                    steps.append(step)
            scenes.append(Scene(title, steps))
    return Demo(scenes, time.monotonic() - start)


def _set_up(sandbox: Sandbox) -> None:
    sandbox.write(_MAIN, shop.FILES)
    for command in (
        "git init --initial-branch main",
        "git add --all",
        "git commit --message 'Open the shop'",
        "repotector init",
        "repotector hooks",
        "repotector decisions add 'Use httpx for HTTP' --over 'requests: it has no async client'"
        " --because 'payments must not block' --confirm",
        "git add --all",
        "git commit --no-verify --message 'Add Repotector'",
        f"git worktree add ../{_PRICES}",
        f"git worktree add ../{_COUPONS}",
    ):
        sandbox.run(_MAIN, command)


def _arrive(sandbox: Sandbox) -> Iterator[CommandRun | str]:
    yield sandbox.run(_PRICES, 'repotector handshake --who claude --purpose "tidy prices"')
    yield sandbox.run(_COUPONS, 'repotector handshake --who codex --purpose "add coupons"')


def _claim(sandbox: Sandbox) -> Iterator[CommandRun | str]:
    yield sandbox.run(_PRICES, 'repotector claim shop/prices.py shop/cart.py --reason "a rename"')
    yield sandbox.run(_COUPONS, "repotector claim shop/cart.py", _REFUSED)


def _merge(sandbox: Sandbox) -> Iterator[CommandRun | str]:
    yield "claude renames parse() to to_cents(). codex calls parse() in a new file."
    for folder, files in ((_PRICES, shop.RENAME), (_COUPONS, shop.COUPONS)):
        sandbox.write(folder, files)
        sandbox.run(folder, "git add --all")
        sandbox.run(folder, f"git commit --no-verify --message 'Work on {folder}'")
    yield sandbox.run(_COUPONS, f"git merge --no-commit {_PRICES}")
    yield sandbox.run(_COUPONS, "git merge --abort")
    yield sandbox.run(_COUPONS, "repotector merge-check", _REFUSED)


def _land(sandbox: Sandbox) -> Iterator[CommandRun | str]:
    for folder in (_PRICES, _COUPONS):
        yield sandbox.run(folder, "repotector submit")
    yield sandbox.run(_MAIN, 'repotector land --run "python -m unittest"', _REFUSED)


def _reopen(sandbox: Sandbox) -> Iterator[CommandRun | str]:
    plan = "use requests to validate coupons"
    yield sandbox.run(_COUPONS, f'repotector decisions check "{plan}"', _REFUSED)


def _leak(sandbox: Sandbox) -> Iterator[CommandRun | str]:
    yield "codex pastes an AWS key into shop/settings.py, and stages it."
    sandbox.write(_COUPONS, shop.leak())
    sandbox.run(_COUPONS, "git add --all")
    yield sandbox.run(_COUPONS, 'git commit -m "Add settings"', _REFUSED)
    sandbox.run(_COUPONS, "git rm --force shop/settings.py")


def _hand_over(sandbox: Sandbox) -> Iterator[CommandRun | str]:
    yield sandbox.run(_PRICES, 'repotector depart --summary "parse() is now to_cents()."')
    yield sandbox.run(_MAIN, "repotector handshake --who gemini")


# Each yields the steps to show, and as text any comment between them.
_SCENES = (
    ("Two agents arrive, each in a worktree of its own", _arrive),
    ("Both want the same file, and the second claim is refused", _claim),
    ("Git calls their merge clean, but it is broken", _merge),
    ("A library that was turned down comes up again", _reopen),
    ("A leaked key is stopped before it is committed", _leak),
    ("Both submit: one branch lands, the other goes back, and main stays green", _land),
    ("One agent leaves, and the next gets the briefing", _hand_over),
)
