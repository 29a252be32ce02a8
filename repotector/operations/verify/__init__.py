"""Runs verification contracts, and reports what came of them."""
