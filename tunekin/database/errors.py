import click


class DatabaseProblem(click.ClickException):
    """The database cannot be used, for a reason that the operator can mend."""
