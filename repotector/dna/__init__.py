"""What a repository is meant to do, as clauses, and how far its code does it."""
