"""How soon the map is usable in a real browser, what watching costs, and how long the demo takes.

The atlas is warm. The browser is running already, as a user's is; the server is not.
"""

from __future__ import annotations

import shutil
import statistics
import time
from pathlib import Path
from typing import Any

from benchmarks.common import REPOTECTOR, median_seconds, report, run
from benchmarks.subject import Cases
from tests.support.room import browser_name, chromium, serving

_IDLE_SECONDS = 20
_PAINTED = "() => new Promise(done => requestAnimationFrame(() => setTimeout(done)))"


def measure(cases: Cases) -> None:
    report("demo", median_seconds(lambda: run([REPOTECTOR, "demo"], Path.cwd()), 5), "s", 10)
    with chromium(shutil.which(browser_name())) as browser:
        for subject, _ in cases:
            rounds = [_one_visit(browser, subject.clone, subject.popular) for _ in range(5)]
            usable, found, lit = map(statistics.median, zip(*rounds, strict=True))
            report(f"{subject.name}: from the command to a painted map", usable, "s", 2)
            report(f"{subject.name}: a search", found, "s")
            report(f"{subject.name}: from selecting a file to its blast radius", lit, "s")
            idle = _idle_share(browser, subject.clone)
            report(f"{subject.name}: the server's share of the time while idle", idle, "%")


def _one_visit(browser: Any, clone: Path, file: str) -> list[float]:
    page = browser.new_page(viewport={"width": 1440, "height": 900})
    laps, start = [], time.perf_counter()

    def lap(selector: str) -> None:
        page.wait_for_function("selector => document.querySelector(selector)", arg=selector)
        page.evaluate(_PAINTED)
        laps.append(time.perf_counter() - start - sum(laps))

    with serving(clone, REPOTECTOR) as link:
        page.goto(f"{link}#/map")
        lap("canvas[width]")
        page.get_by_role("searchbox").fill(file)
        lap("[aria-label=Matches]")
        page.keyboard.press("Enter")
        lap("[aria-label='Blast radius']")
        page.close()
    return laps


def _idle_share(browser: Any, clone: Path) -> float:
    """How long the open page's requests take, when nothing changes."""
    page = browser.new_page()
    with serving(clone, REPOTECTOR) as link:
        page.goto(f"{link}#/map")
        page.wait_for_timeout(5000)
        page.evaluate("performance.clearResourceTimings()")
        page.wait_for_timeout(_IDLE_SECONDS * 1000)
        times = page.evaluate("performance.getEntriesByType('resource').map(r => r.duration)")
        page.close()
    return float(sum(times) / 10 / _IDLE_SECONDS)
