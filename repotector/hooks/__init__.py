"""The entry point for agent hooks: an adapter for each client, around the guard's `decide`."""
