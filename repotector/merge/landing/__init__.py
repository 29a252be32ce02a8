"""Landing: choosing the branches that are sound together, and moving the integration branch."""
