"""Scripts that measure Tunekin. Run each as `python -m benchmarks.NAME`."""
