"""What one blob offers to the outside: HTTP routes, components and entities."""
