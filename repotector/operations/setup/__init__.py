"""Wiring a repository, and unwiring it."""
