"""Simulated ratings under names that are hard for a typesetter or a spreadsheet."""

from itertools import product
from random import Random

from annotations.statistics.file import read_ratings
from groundwork.tables.table import Table
from groundwork.tables.writing import to_csv

NORMS = [
    "Daar was laatst een meisje loos, die wou gaan varen als lichtmatroos",
    "Één Dvořák, Szła dzieweczką, Þórður „Đ“ «x»",
    r"R&B 50% a_b #1 \input{x} ~ ^ $",
    "Калинка, Νερό, 茉莉花, Lý ngựa ô",
    "=1+1",
]


def awkward_ratings(scale, values, raters=("Rater 1", "Žofie_2", "007")):
    """The last norm lacks a rater, which gives Table 1 further columns."""
    choose = Random(1).choice
    rows = [
        ("Stage #1", norm, f"NLB07{n}000_01", f"NLB07{n}00{m}_01", dimension, rater, choose(values), scale)
        for (n, norm), m, dimension in product(enumerate(NORMS), (1, 2), ("contour", "rhythm"))
        for rater in raters[: 2 if norm == NORMS[-1] else None]
    ]
    columns = ["round", "norm", "reference", "variant", "dimension", "rater", "value", "scale"]
    return read_ratings(to_csv(Table(columns, rows))).ratings
