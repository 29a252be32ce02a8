"""The text index of code, docs and history, and the ranking of what it finds."""
