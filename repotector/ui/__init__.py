"""The control room: one page, served on loopback or written to a file."""
