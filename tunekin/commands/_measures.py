"""What the commands that score melodies share."""

from functools import partial

import click

from groundwork.processes import usable_cores
from similarity.measures import load_measure

_measure = partial(click.option, "--measure", type=load_measure, metavar="MEASURE")
measure_option = _measure(required=True, help="A name such as optiP, or a hybrid's .json file.")
measures_option = _measure(
    "measures",
    multiple=True,
    help="Only this measure: a name such as optiP, or a hybrid's .json file. May be repeated.",
)
threads_option = click.option(
    "--threads",
    type=click.IntRange(1, 256),
    default=lambda: min(usable_cores(), 16),
    help="How many threads score at once. By default one for each core, up to 16.",
)
