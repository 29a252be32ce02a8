"""Trial merges: what two pieces of work would do to each other."""
