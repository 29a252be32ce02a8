"""Reads a shell command line for the programs that it runs and the files that they touch."""
