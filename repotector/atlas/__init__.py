"""The fact cache, and the import graph of any snapshot."""
