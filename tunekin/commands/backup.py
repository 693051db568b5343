from pathlib import Path

import click


@click.command()
@click.argument("file", type=click.Path(dir_okay=False, path_type=Path))
@click.option("--replace", is_flag=True, help="Overwrite FILE if it exists.")
def command(file: Path, replace: bool) -> None:
    """Save everything in one file. The site can keep running."""
    from tunekin.database.backups import back_up, has_tables
    from tunekin.database.site import open_site

    if file.exists() and not replace:
        raise click.ClickException(f"{file} exists. Choose another name, or add --replace.")
    with open_site(migrate=False):
        if not has_tables():
            raise click.ClickException(
                "There is no site to back up here. Check TUNEKIN_HOME and DATABASE_URL."
            )
        back_up(file)
    click.echo(f"Saved everything in {file}", err=True)
