"""Telling a database that is away, and worth waiting for, from a fault of ours."""

import logging

import psycopg2
from django import db


def is_outage(error: object) -> bool:
    cause = (error.__cause__ or error) if isinstance(error, db.Error) else error
    passing = (psycopg2.OperationalError, psycopg2.InterfaceError, db.OperationalError, db.InterfaceError)
    # The bare class is what psycopg2 raises for some of the connections that end in mid-query.
    return isinstance(cause, passing) or type(cause) is psycopg2.DatabaseError


class OutageInOneLine(logging.Filter):
    """Each rater tries again every few seconds, and a traceback for each try would bury the cause."""

    def filter(self, record: logging.LogRecord) -> bool:
        if record.exc_info and is_outage(error := record.exc_info[1]):
            cause = str(error).partition("\n")[0]
            record.msg, record.args, record.exc_info = f"{record.getMessage()} ({cause})", (), None
        return True
