"""Reads and runs verification contracts. Nothing else runs a repository's own commands."""
