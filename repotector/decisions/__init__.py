"""Decisions, conventions and gotchas: reading, ranking and matching them."""
