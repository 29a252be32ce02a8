"""The symbol model of JavaScript and TypeScript.

`declaring` and `walk` read one file, with `scopes`, `types` and `values`. The other modules give
meaning to what they read, across the files of a snapshot.
"""
