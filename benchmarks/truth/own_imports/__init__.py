"""Finds a repository's own imports from its text and file names, with none of Repotector's code.

Each language's module has `own_imports(sources)`. An import is the repository's own when a tracked
file could be what it means, so one that Repotector takes for a library's is still counted.
"""
