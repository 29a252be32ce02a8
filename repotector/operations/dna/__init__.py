"""Questions about the clauses of a repository."""
