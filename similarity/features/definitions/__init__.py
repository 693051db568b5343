"""Every module in this folder is loaded, and its decorated functions are the features."""
