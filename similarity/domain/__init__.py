"""The operations that pages, the API and commands share."""
