"""Programs that say what is true, by asking compilers, frameworks and test runs."""
