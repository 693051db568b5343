class Refused(Exception):
    """An operation that was not carried out. The message tells the user why."""
