"""Finding what exists: symbols, files, routes and sections of the docs."""
