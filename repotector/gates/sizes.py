"""How much code a file holds, even one that is too large to parse."""

from __future__ import annotations

from repotector.atlas.atlas import Atlas
from repotector.atlas.blob_cache import Scan
from repotector.atlas.classify import SOURCE
from repotector.atlas.files import File
from repotector.base.text import decode, normalised
from repotector.gates.finding import Size
from repotector.gates.inventory import gates_version
from repotector.git.repository import Repository
from repotector.languages.checking.watched import cut_inline_tests
from repotector.languages.extraction import extract
from repotector.languages.facts import MINIFIED, PARSED, TOO_LARGE
from repotector.languages.registry import extension_of
from repotector.languages.testing import may_test_itself

_HEADER_BYTES = 20_000


def size_of(atlas: Atlas, file: File) -> Size:
    """The file's Size. A very large file that looks generated or binary counts as empty.

    The tests that a source file holds, as in Rust, do not count, since test files have no budget.
    """
    may_have_tests = file.kind == SOURCE and may_test_itself(file.path) and file.state == PARSED
    if file.state != TOO_LARGE and not may_have_tests:
        return Size(file.lines, file.size)
    function = measure_without_tests if may_have_tests else measure_blob
    scan = Scan(function.__name__, function, gates_version())
    return Size(*atlas.scan(scan, {file.path: extension_of(file.path)})[file.path])


def size_at(repo: Repository, commit: str, path: str) -> Size | None:
    """The Size that a source file had in a commit. None if it was not there."""
    data = repo.read_blob(f"{commit}:{path}")
    measure = measure_without_tests if may_test_itself(path) else measure_blob
    return None if data is None else Size(*measure(data, "md"))


def measure_without_tests(data: bytes | None, extension: str) -> tuple[int, int]:
    text = cut_inline_tests(decode(normalised(data or b"")))
    facts = extract(text.encode(), "md")  # As prose, it is measured and not parsed.
    return facts.lines, facts.size


def measure_blob(data: bytes | None, extension: str) -> tuple[int, int]:
    """The Size of a blob, of which only the opening is parsed."""
    header = extract((data or b"")[:_HEADER_BYTES], extension)
    if not data or header.generated or header.state == MINIFIED:
        return 0, 0
    # As prose, it is measured and not parsed.
    facts = extract(data, "md")
    return facts.lines, facts.size
