"""Reproduces the figures in the docs. See README.md here."""
