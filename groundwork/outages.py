"""Telling a database that is away or a full disk, which are worth waiting for, from a fault of ours."""

import logging
from errno import EDQUOT, EIO, ENOSPC

import psycopg2.errors
from django import db


class StoreUnavailable(OSError):
    """The server that holds the stored files does not answer, or turns this site away."""

    def __init__(self, cause: object) -> None:
        super().__init__(EIO, f"The store of files cannot be reached: {cause}")


def is_outage(error: object) -> bool:
    cause = (error.__cause__ or error) if isinstance(error, db.Error) else error
    passing = (psycopg2.OperationalError, psycopg2.InterfaceError, db.OperationalError, db.InterfaceError)
    # The bare class is what psycopg2 raises for some of the connections that end in mid-query.
    return isinstance(cause, passing) or type(cause) is psycopg2.DatabaseError


def is_disk_full(error: object) -> bool:
    """The database's disk, or this machine's."""
    cause = (error.__cause__ or error) if isinstance(error, db.Error) else error
    return isinstance(cause, psycopg2.errors.DiskFull) or getattr(cause, "errno", 0) in (ENOSPC, EDQUOT)


def cause_in_words(error: object) -> str:
    """Empty if the error is a fault of ours."""
    if is_disk_full(error):
        return "The server's disk is full."
    if isinstance(error, StoreUnavailable):
        return "The store of files cannot be reached."
    return "The database does not answer." if is_outage(error) else ""


class OutageInOneLine(logging.Filter):
    """Each rater tries again every few seconds, and a traceback for each try would bury the cause."""

    def filter(self, record: logging.LogRecord) -> bool:
        if record.exc_info and cause_in_words(error := record.exc_info[1]):
            cause = str(error).partition("\n")[0]
            record.msg, record.args, record.exc_info = f"{record.getMessage()} ({cause})", (), None
        return True
