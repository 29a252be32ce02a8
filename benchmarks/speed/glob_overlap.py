"""How the cost of comparing claims grows: 500 globs against 500, over 50 against 50."""

import time

from benchmarks.common import report, scratch_folder
from benchmarks.subject import Cases
from repotector.intent.zones import Zone, meeting

SHAPES = [
    ("src/held{}/**", "src/asked{}/**"),
    ("**/*.held{}", "**/*.asked{}"),
    ("src/**/*_h{}.py", "src/**/*_a{}.py"),
    ("src/*/held{}/*.py", "src/*/asked{}/*.py"),
    ("pkg{}/**/*.py", "**/name{}.css"),
    ("pkg{}/**", "**/name{}.py"),
    ("**/name{}.py", "pkg{}/**"),
    ("**/held{}_*.py", "**/asked{}_*.py"),
]


def seconds(shape: tuple[str, str], size: int, root: str) -> float:
    """The least CPU time of five rounds."""
    held, asked = (
        [Zone.parse(glob.format(f"{n:03}"), root) for n in range(size)] for glob in shape
    )
    times = []
    for _ in range(5):
        start = time.process_time()
        meeting(held, asked)
        times.append(time.process_time() - start)
    return min(times)


def measure(_cases: Cases) -> None:
    with scratch_folder() as folder:
        for shape in SHAPES:
            few, many = (seconds(shape, size, str(folder)) for size in (50, 500))
            report(f"{' against '.join(shape)}, in {many * 1000:.1f} ms", many / few, "times", 10)
