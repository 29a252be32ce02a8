"""`land` under kills, races, a full disk and a moving branch: `python -m benchmarks.landing`."""
