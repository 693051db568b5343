from collections.abc import Iterable
from pathlib import Path
from tempfile import TemporaryDirectory

import click
import numpy as np
from numpy.lib.format import write_array_header_1_0

from groundwork.tables.table import Table
from groundwork.tables.writing import write_csv
from similarity.measures import Measure
from similarity.measures.blocks import matrix_rows
from similarity.measures.scorer import Scores
from tunekin.commands._measures import measure_option, threads_option
from tunekin.commands._process import collect_garbage_seldom
from tunekin.commands._reading import paths_argument, read_melodies, with_progress


@click.command()
@paths_argument
@measure_option
@click.option(
    "--out", type=click.Path(dir_okay=False, path_type=Path), required=True, help="A .npy or .csv file."
)
@threads_option
def command(paths: tuple[Path, ...], measure: Measure, out: Path, threads: int) -> None:
    """Write the similarity of all pairs of melodies, sorted by id. A higher score is closer."""
    collect_garbage_seldom()
    write = {".npy": _write_npy, ".csv": _write_csv}.get(out.suffix.lower())
    if write is None:
        raise click.BadParameter(f"The name {out} must end in .npy or .csv.", param_hint="--out")
    try:
        # The file takes its name only when it is whole.
        with TemporaryDirectory(prefix=".tunekin-", dir=out.parent) as scratch:
            melodies = dict(read_melodies(paths))
            if not melodies:
                raise click.ClickException("There are no melodies to score.")
            ids = sorted(melodies)
            scorer = measure.prepare([melodies.pop(melody_id) for melody_id in ids])
            rows = matrix_rows(scorer, symmetric=measure.symmetric, threads=threads, scratch=Path(scratch))
            draft = Path(scratch, out.name)
            write(draft, ids, (row for _, row in zip(with_progress(ids, "Scoring"), rows, strict=True)))
            draft.replace(out)
    except OSError as error:
        raise click.ClickException(f"{out} cannot be written: {error.strerror}.") from error
    click.echo(f"Wrote {len(ids):,} × {len(ids):,} scores by {measure.name} to {out}.", err=True)


def _write_npy(path: Path, ids: list[str], rows: Iterable[tuple[int, Scores]]) -> int:
    """Returns where the numbers begin."""
    with path.open("wb") as file:
        write_array_header_1_0(file, {"descr": "<f4", "fortran_order": False, "shape": (len(ids), len(ids))})
        start = file.tell()
        for place, row in rows:
            file.seek(start + place * row.nbytes)
            file.write(row.astype("<f4").tobytes())
    return start


def _write_csv(path: Path, ids: list[str], rows: Iterable[tuple[int, Scores]]) -> None:
    """By way of a .npy file, which puts the rows in order."""
    numbers = path.with_suffix(".npy")
    start = _write_npy(numbers, ids, rows)
    with numbers.open("rb") as source, path.open("w", encoding="utf-8", newline="") as file:
        source.seek(start)
        cells = (
            [name, *np.fromfile(source, "<f4", len(ids)).astype(float).round(7).tolist()] for name in ids
        )
        write_csv(Table(["melody", *ids], cells), file)
