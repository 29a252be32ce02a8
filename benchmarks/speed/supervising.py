"""How soon the control room shows an arrival and a collision among thirty agents who keep editing.

Ten of them share files in pairs, so that each of their edits needs a real trial merge.
"""

from __future__ import annotations

import shutil
import statistics
import time
from collections.abc import Callable, Iterator, Sequence
from concurrent.futures import ThreadPoolExecutor
from contextlib import contextmanager
from itertools import cycle
from pathlib import Path
from threading import Event
from typing import Any

from benchmarks.common import REPOTECTOR, git, report, run, scratch_clone, settle
from benchmarks.speed.fleet import Worker
from benchmarks.subject import Cases, Subject
from tests.support.room import LAPTOP, browser_name, chromium, part, serving

_AGENTS, _SHARING, _COLLISIONS, _ARRIVALS = 30, 10, 5, 5
_SECONDS_BETWEEN_EDITS = 1
_SHOWS = "([selector, words]) => [...document.querySelectorAll(selector)].some(each => words.every(word => each.textContent.includes(word)))"  # noqa: E501


def measure(cases: Cases) -> None:
    with chromium(shutil.which(browser_name())) as browser:
        for subject, _ in cases:
            with scratch_clone(subject.source) as clone:
                run([REPOTECTOR, "init", "--client", "claude"], clone)
                git(clone, "add", "--all")
                git(clone, "commit", "--quiet", "--message", "Guard")
                workers = _fleet(subject, clone)
                with serving(clone, REPOTECTOR) as link:
                    page = browser.new_page(viewport=LAPTOP)
                    page.set_default_timeout(300_000)
                    watch(subject.name, page, link, workers)
                    page.close()


def _fleet(subject: Subject, clone: Path) -> list[Worker]:
    files = [path for path in subject.sources if path.endswith((".py", ".js", ".ts", ".tsx"))]
    spread = files[:: max(1, len(files) // _AGENTS)]
    workers = [Worker(clone, n, spread[n // 2 * 2 if n < _SHARING else n]) for n in range(_AGENTS)]
    settle(*(worker.root for worker in workers))
    for number, worker in enumerate(workers):
        worker.hook("SessionStart")
        _edit(worker, is_at_top=number % 2 == 1)
    return workers


def _edit(worker: Worker, *, is_at_top: bool) -> None:
    """Two who share a file change its two ends, and so merge cleanly."""
    if is_at_top:
        _write_first_line(worker, worker.path, f"edit {time.time_ns()}")
    else:
        worker.edit()


def _write_first_line(worker: Worker, path: str, words: str) -> None:
    file, comment = worker.root / path, "#" if path.endswith(".py") else "//"
    file.write_text(f"{comment} {words}\n{file.read_text()}")
    worker.hook("PostToolUse", tool_name="Edit", tool_input={"file_path": str(file)})


@contextmanager
def _editing(workers: Sequence[Worker]) -> Iterator[None]:
    done = Event()

    def keep_editing() -> None:
        for number, worker in cycle(enumerate(workers)):
            if done.wait(_SECONDS_BETWEEN_EDITS):
                return
            _edit(worker, is_at_top=number % 2 == 1)

    with ThreadPoolExecutor(1) as pool:
        editing = pool.submit(keep_editing)
        try:
            yield
        finally:
            done.set()
            editing.result()


def watch(name: str, page: Any, link: str, workers: Sequence[Worker]) -> None:
    def seconds_until(selector: str, words: Sequence[str], cause: Callable[[], object]) -> float:
        """Counted from before the agent's hook starts."""
        start = time.perf_counter()
        cause()
        page.wait_for_function(_SHOWS, arg=[selector, words], polling=50)
        return time.perf_counter() - start

    def arrival(number: int) -> float:
        root, who = workers[number].root, f"newcomer-{number}"
        command = [REPOTECTOR, "handshake", "--who", who]
        return seconds_until(".agent", [who], lambda: run(command, root))

    def collision(one: Worker, other: Worker) -> float:
        words = [f"{one.name} ", f"{other.name}", f"{other.path}:1"]
        return seconds_until(".need", words, lambda: _write_first_line(one, other.path, "mine"))

    opening = seconds_until(".needs", ["Nothing needs you"], lambda: page.goto(f"{link}#/now"))
    report(f"{name}: from opening Now to {len(workers)} first verdicts", opening, "s")
    pairs = list(zip(workers[_SHARING::2], workers[_SHARING + 1 :: 2], strict=True))[:_COLLISIONS]
    with _editing(workers[:_SHARING]):
        page.wait_for_timeout(3000)
        collisions = [collision(*pair) for pair in pairs]
        arrivals = [arrival(number) for number in range(_ARRIVALS)]
    for title, times, target in (("an arrival", arrivals, 2), ("a collision", collisions, 3)):
        report(f"{name}: until {title} shows, median", statistics.median(times), "s")
        report(f"{name}: until {title} shows, slowest of {len(times)}", max(times), "s", target)
    items = part(page, "Needs you").locator(".need", has_text="collides with").all()
    in_view = sum(box["y"] + box["height"] <= LAPTOP["height"] for box in map(_box, items))
    report(f"{name}: collisions named on the first screen", in_view, "", least=_COLLISIONS)


def _box(item: Any) -> dict[str, float]:
    return dict(item.bounding_box())
