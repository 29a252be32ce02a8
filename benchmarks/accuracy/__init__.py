"""Scores against compilers, frameworks, git and real histories."""
