"""What a change could break."""
