"""What a newcomer asks first: the areas, the ways in, and how to build and test."""
