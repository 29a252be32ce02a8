"""The command line: parse a request, call one operation, render."""
