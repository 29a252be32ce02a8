"""Which files may be migrations or numbered decision records, by their paths alone.

Every commit asks, so this module compiles no pattern and imports nothing.
"""

PYTHON, NUMBERED, DECISION = "python", "numbered", "decision"

_PYTHON_WORDS = ("migrat", "alembic", "versions", "revisions")
_DECISION_FOLDERS = ("adr", "adrs", "decisions", "decision-records", "decision-log")


def sequence_kind(path: str) -> str:
    """Which kind of ordered file the path may hold, by its name alone. Empty for none."""
    folder, _, name = path.lower().rpartition("/")
    extension = name.rpartition(".")[2]
    if extension == "py":
        return PYTHON if any(word in folder for word in _PYTHON_WORDS) else ""
    if extension in ("sql", "cql") or (extension in ("rb", "java", "kt") and "migrat" in folder):
        return NUMBERED
    if extension in ("md", "mdx", "rst", "adoc"):
        last = folder.rpartition("/")[2].replace("_", "-")
        return DECISION if f"-{last}".endswith(tuple(f"-{f}" for f in _DECISION_FOLDERS)) else ""
    return ""
