"""`land`: merge the branches that are sound, and give back those that are not."""
