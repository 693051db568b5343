"""The study that `tunekin demo` serves. The tunes in `tunes/` are public domain, and model-encoded."""
