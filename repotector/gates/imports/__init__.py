"""The parts of the broken-imports gate."""
