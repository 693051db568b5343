class NotationError(ValueError):
    """Music that cannot be read or written. The message gives the cause, in words for the user."""
