"""How much code a file holds, even one that is too large to parse."""

from __future__ import annotations

from repotector.atlas.atlas import Atlas
from repotector.atlas.blob_cache import Scan
from repotector.atlas.files import File
from repotector.gates.finding import Size
from repotector.gates.inventory import gates_version
from repotector.languages.extraction import extract
from repotector.languages.facts import MINIFIED, TOO_LARGE
from repotector.languages.registry import extension_of

_HEADER_BYTES = 20_000


def size_of(atlas: Atlas, file: File) -> Size:
    """The file's Size. A very large file that looks generated or binary counts as empty."""
    if file.state != TOO_LARGE:
        return Size(file.lines, file.size)
    scan = Scan("sizes", measure_blob, gates_version())
    return Size(*atlas.scan(scan, {file.path: extension_of(file.path)})[file.path])


def measure_blob(data: bytes | None, extension: str) -> tuple[int, int]:
    """The Size of a blob, of which only the opening is parsed."""
    header = extract((data or b"")[:_HEADER_BYTES], extension)
    if not data or header.generated or header.state == MINIFIED:
        return 0, 0
    # As prose, it is measured and not parsed.
    facts = extract(data, "md")
    return facts.lines, facts.size
