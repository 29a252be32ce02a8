"""Shows, verifies, repairs, exports and imports the register."""
