"""Trial merges with the integration branch, other worktrees and other clones."""
