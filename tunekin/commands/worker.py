import click


@click.command()
def command() -> None:
    """Run background jobs, for a site whose web server runs elsewhere."""
    from tunekin.database.site import open_site

    with open_site():
        from tunekin.server.supervisor import run_workers

        click.echo("Tunekin is waiting for jobs (Ctrl-C stops it)", err=True)
        run_workers()
