"""Verification contracts."""
