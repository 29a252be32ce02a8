"""What a repository offers to the outside: HTTP routes, components and entities."""
