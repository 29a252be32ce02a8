"""A short story, played by the real commands in a repository made for it."""
