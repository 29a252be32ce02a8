"""Decides what an agent hook answers. Most of it runs before every edit, so it imports little."""
