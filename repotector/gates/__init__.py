"""The gates, the baseline, and the judge that turns their findings into a verdict."""
