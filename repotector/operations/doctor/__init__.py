"""Tries each protection. To add one, write a function and list it in `report.PROTECTIONS`."""
