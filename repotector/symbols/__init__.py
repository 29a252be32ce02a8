"""Definitions, and the references to them across files."""
