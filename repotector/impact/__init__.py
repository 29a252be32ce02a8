"""What a change could break: the code that it reaches, its tests and its owners."""
