"""Runs the benchmarks on repositories given by path. Exits with 1 if a target is missed."""

from __future__ import annotations

import argparse
import pkgutil
import sys
import tomllib
from contextlib import ExitStack
from importlib import import_module
from pathlib import Path

from benchmarks import accuracy, common, speed
from benchmarks.common import missed_targets, scratch_folder
from benchmarks.subject import Subject
from benchmarks.tenfold import multiply

PUBLISHED = tomllib.loads(Path(__file__).with_name("published.toml").read_text("utf-8"))
BENCHMARKS = {
    module.name: f"{package.__name__}.{module.name}"
    for package in (speed, accuracy)
    for module in pkgutil.iter_modules(package.__path__)
}


def main() -> None:
    parser = argparse.ArgumentParser("python -m benchmarks", description=__doc__)
    parser.add_argument("repositories", nargs="*", type=Path, metavar="REPOSITORY")
    parser.add_argument(
        "--only",
        type=_benchmark_names,
        metavar="NAME,...",
        help=f"speed, accuracy, or any of {', '.join(BENCHMARKS)}",
    )
    parser.add_argument("--tenfold", action="store_true", help="add ten copies of django in one")
    parser.add_argument(
        "--cpu", action="store_true", help="time commands by their CPU time, and not by the clock"
    )
    parser.add_argument(
        "--set",
        action="append",
        default=[],
        metavar="KEY=VALUE",
        help="a setting in TOML, over those of published.toml",
    )
    options = parser.parse_args()
    if options.cpu:
        common.clock = common.cpu_of_children
    overrides = tomllib.loads("\n".join(options.set))
    with ExitStack() as stack:
        subjects = [Subject(path.resolve(), stack) for path in options.repositories]
        if options.tenfold:
            subjects.append(_tenfold(subjects, stack))
        for name in options.only or BENCHMARKS:
            _run(name, subjects, overrides, is_asked=bool(options.only))
    for name in missed_targets:
        print(f"missed: {name}")
    sys.exit(bool(missed_targets))


def _benchmark_names(given: str) -> list[str]:
    names = []
    for word in given.split(","):
        found = [name for name, module in BENCHMARKS.items() if word in module.split(".")[1:]]
        if not found:
            raise argparse.ArgumentTypeError(f"there is no benchmark {word!r}")
        names += found
    return names


def _settings(name: str, repository: str, is_asked: bool) -> dict[str, object] | None:
    """None if the benchmark is not for this repository."""
    unlisted = PUBLISHED["other"] | (PUBLISHED["when-asked"] if is_asked else {})
    return PUBLISHED.get(repository, unlisted).get(name)


def _tenfold(subjects: list[Subject], stack: ExitStack) -> Subject:
    django = next((subject for subject in subjects if subject.name == "django"), None)
    if django is None:
        sys.exit("--tenfold needs a repository named django")
    folder = stack.enter_context(scratch_folder()) / "django-x10"
    multiply(django.source, folder)
    return Subject(folder, stack)


def _run(
    name: str, subjects: list[Subject], overrides: dict[str, object], *, is_asked: bool
) -> None:
    cases = [
        (subject, (settings or {}) | overrides)
        for subject in subjects
        if (settings := _settings(name, subject.name, is_asked)) is not None or overrides
    ]
    if cases or name in PUBLISHED["alone"]:
        benchmark = import_module(BENCHMARKS[name])
        print(f"\n# {name}: {(benchmark.__doc__ or '').splitlines()[0]}", flush=True)
        benchmark.measure(cases)
    elif is_asked:
        print(f"\n# {name} is left out: published.toml sets it for none of these repositories")


if __name__ == "__main__":
    main()
