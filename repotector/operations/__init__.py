"""What a user can ask, each written once for every door."""
