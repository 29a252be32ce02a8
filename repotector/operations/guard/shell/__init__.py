"""Reads a shell command line for what it would do."""
