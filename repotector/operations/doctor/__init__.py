"""Tries each protection. A further check is a function, and a row in `report.CHECKERS`."""
