"""Finds what is certainly wrong with the text of one file: markers, bad syntax, repeated keys."""
