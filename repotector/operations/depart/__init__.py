"""Ends a visit, at its agent's request or because the agent is gone."""
