"""The ways in which a change makes the project's checks prove less, for `weakened-checks`."""
