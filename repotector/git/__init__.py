"""The only code that runs git, and the snapshots that it yields."""
