"""Finds changed definitions and their uses by matching names along imports."""
