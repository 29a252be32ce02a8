"""How soon is the map usable in a real browser, what does watching cost, and how long is the demo?

    python benchmarks/control_room.py REPOSITORY FILE

The atlas is warm. The browser is running already, as a user's is; the server is not.
"""

from __future__ import annotations

import argparse
import shutil
import statistics
import sys
import time
from pathlib import Path
from typing import Any

from common import REPOTECTOR, median_seconds, report, run, scratch_clone

sys.path.append(str(Path(__file__).parent.parent))
from tests.support.room import browser_name, chromium, serving

_IDLE_SECONDS = 20
_PAINTED = "() => new Promise(done => requestAnimationFrame(() => setTimeout(done)))"


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("repository", type=Path)
    parser.add_argument("file", help="the file to search for and select")
    options = parser.parse_args()
    report("demo", median_seconds(lambda: run([REPOTECTOR, "demo"], Path.cwd()), 5), "s", 10)
    with (
        chromium(shutil.which(browser_name())) as browser,
        scratch_clone(options.repository) as clone,
    ):
        run([REPOTECTOR, "init"], clone)
        rounds = [_one_visit(browser, clone, options.file) for _ in range(5)]
        usable, found, lit = map(statistics.median, zip(*rounds, strict=True))
        report("from the command to a painted map", usable, "s", 2)
        report("a search", found, "s")
        report("from selecting the file to its blast radius", lit, "s")
        report("the server's share of the time while idle", _idle_share(browser, clone), "%")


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


if __name__ == "__main__":
    main()
