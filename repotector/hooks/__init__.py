"""The door for agent hooks: one adapter a client, around one deciding function."""
