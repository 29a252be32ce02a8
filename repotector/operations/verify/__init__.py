"""Runs the project's checks and verification contracts, and reports what came of them."""
