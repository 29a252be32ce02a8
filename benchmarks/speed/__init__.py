"""Timings. A target is a ratio between two things timed in the same run."""
