import runpy
from pathlib import Path

FOLDER = Path(__file__).parents[2] / "docs/reference"


def test_the_reference_pages_are_as_the_code_declares():
    pages = runpy.run_path(str(FOLDER / "generate.py"))["pages"]()
    written = {name: (FOLDER / name).read_text(encoding="utf-8") for name in pages}
    assert written == pages, "run `make docs`"
