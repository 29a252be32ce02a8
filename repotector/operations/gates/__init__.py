"""Runs the gates on uncommitted work or on a branch, and reports their verdict."""
