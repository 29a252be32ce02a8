"""The parts of the dependencies gate."""
