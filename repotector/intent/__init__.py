"""The policy file, and path globs."""
