"""Errors, safe writes and cleaning of text. Standard library only."""
