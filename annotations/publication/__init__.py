"""The archive that is deposited with a paper."""
