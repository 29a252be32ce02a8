"""Wires a repository to agents and to git, and unwires it."""
