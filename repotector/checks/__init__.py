"""Verification contracts: reading, running and reporting them."""
