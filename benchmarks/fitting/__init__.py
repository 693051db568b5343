"""The steps of `python -m benchmarks.fit_family`."""
