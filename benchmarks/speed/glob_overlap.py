"""How the cost of comparing claims grows: 500 globs against 500, over 50 against 50.

Run it with `python -m benchmarks.speed.glob_overlap`.
"""

import tempfile
import time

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


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as folder:
        for pair in SHAPES:
            few, many = seconds(pair, 50, folder), seconds(pair, 500, folder)
            print(f"{' against '.join(pair):44} {many * 1000:6.1f} ms {many / few:5.1f} times")
