from pathlib import Path
from typing import Any

import click

from annotations.scale import Scale
from tunekin.commands._importing import import_options, run_import
from tunekin.commands._tables import scale_option


@click.command("import-ratings")
@click.argument(
    "paths", metavar="PATH...", nargs=-1, required=True, type=click.Path(exists=True, path_type=Path)
)
@click.option(
    "--same-people", is_flag=True, help="Give ratings to the accounts that have their raters' names."
)
@scale_option
@click.option("--round", "name", default="", metavar="NAME", help="For a file with one round.")
@import_options
def command(
    paths: tuple[Path, ...], same_people: bool, scale: Scale | None, name: str, **options: Any
) -> None:
    """Store a ratings file with its companions and melodies, or a publication. Safe to repeat."""
    settings = {"scale": str(scale or ""), "round": name.strip()}
    run_import("ratings", paths, options=["same_people"] * same_people, settings=settings, **options)
