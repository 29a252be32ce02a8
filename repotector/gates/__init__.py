"""One module a gate, the baseline and the verdict."""
