import runpy
from pathlib import Path

SCRIPT = Path(__file__).parents[2] / "docs/reference/generate.py"


def test_the_generated_files_are_as_the_code_declares():
    for file, expected in runpy.run_path(str(SCRIPT))["generated"]().items():
        assert file.read_text(encoding="utf-8") == expected, f"run `make docs` for {file.name}"
