"""Variants written beneath their reference, line by line, with matched notes in one column."""
