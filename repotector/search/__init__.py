"""A text index for code, docs and history."""
