"""Saved work: private copies of uncommitted files, who wrote them, and how they are put back."""
