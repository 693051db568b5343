"""The features beside music21's, in speed and in value, and beside Table 4 of Volk et al. (2008)."""

import argparse
import csv
import gc
import time
from collections import Counter
from collections.abc import Mapping, Sequence
from functools import cache
from math import isclose
from pathlib import Path

import numpy as np
from music21 import converter
from music21.features import base, jSymbolic

from corpus.notation.sources import Source, find_sources
from corpus.tabular.labels import read_labels
from similarity.features import FeatureMatrix, all_features, compute_features, features_of
from similarity.features.discrimination import discriminate
from similarity.features.registry import MCKAY
from tests.shared_data import shared_data

PITCH_AND_LINE_FEATURES = (
    *("JESdminsecond", "JESprime", "JESdstep", "JESafifth", "JESaminthird", "JESnumlines"),
    *("Range", "Stepwise_Motion", "Chromatic_Motion", "Pitch_Variety"),
)


def ours(sources: Sequence[Source]) -> FeatureMatrix:
    return compute_features((r.id, r.melody) for source in sources for r in source.read() if r.melody)


@cache
def extractors() -> dict[str, type[base.FeatureExtractor]]:
    """music21's extractor for each of McKay's features that it implements."""
    implemented = {extractor.__name__.casefold(): extractor for extractor in jSymbolic.featureExtractors}
    implemented |= {
        name.casefold(): extractor
        for name, extractor in vars(jSymbolic).items()
        if "RhythmicPulse" in name and name.endswith("Feature")
    }
    names = {
        f"{one.name.replace('_', '')}Feature".casefold(): one.name
        for one in all_features()
        if one.source == MCKAY
    }
    return {name: implemented[key] for key, name in names.items() if key in implemented}


def theirs(data: bytes) -> dict[str, float | None]:
    """None where music21 fails. The extractors share one `DataInstance`, which is its quickest way."""
    score = converter.parseData(data.decode(), format="humdrum")
    instance, values = base.DataInstance(score), {}
    for name, extractor in extractors().items():
        try:
            values[name] = extractor(instance).extract().vector[0]
        except (ArithmeticError, IndexError, jSymbolic.JSymbolicFeatureException):
            values[name] = None
    return values


def differences(source: Source) -> dict[str, tuple[object, float | None]]:
    """Our value and music21's wherever they differ."""
    (reading,) = source.read()
    assert reading.melody, reading.error
    own = features_of(reading.melody)
    return {
        name: (value, other)
        for name, other in theirs(source.data()).items()
        if (value := own[name]) != other
        and not (isinstance(value, int | float) and other is not None and isclose(value, other, abs_tol=1e-5))
    }


def table4(folder: Path) -> dict[str, dict[str, tuple[float, float]]]:
    """For each of the table's features and norms: our intersection, and the report's."""
    matrix = ours(list(find_sources([folder / "krn", folder / "background.zip"])))
    labels = read_labels((folder / "labels.csv").read_bytes())
    table = discriminate(matrix, {melody: label.norm for melody, label in labels.items()})
    own = {(feature, norm): value for feature, norm, value, *_ in table.rows}
    rows = {
        row.pop("feature"): row for row in csv.DictReader((folder / "table4.csv").read_text().splitlines())
    }
    return {
        feature: {norm: (float(own[feature, norm] or 0), float(printed)) for norm, printed in row.items()}
        for feature, row in rows.items()
    }


def correlation(table: Mapping[str, Mapping[str, tuple[float, float]]], features: Sequence[str]) -> float:
    return np.corrcoef([pair for feature in features for pair in table[feature].values()], rowvar=False)[0, 1]


def time_both(label: str, sources: Sequence[Source]) -> None:
    gc.collect()  # or music21's garbage is collected on our time
    start = time.process_time()
    ours(sources)
    batched = time.process_time()
    for source in sources:
        ours([source])
    single = time.process_time()
    for source in sources:
        theirs(source.data())
    other = time.process_time() - single
    print(f"{label}: music21 {other / len(sources) * 1000:.1f} ms a file for {len(extractors())} features")
    for way, own in (("together", batched - start), ("one file at a time", single - batched)):
        print(f"  all 94, {way}: {own / len(sources) * 1000:.2f} ms a file, {other / own:.0f} times as fast")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--values", action="store_true", help="also compare values with music21 over mtc-ann")
    arguments = parser.parse_args()
    small = list(find_sources([shared_data("mtc-ann/krn")]))
    large = list(find_sources([shared_data("mtc-fs-inst/krn.zip")]))
    theirs(small[0].data())
    time_both("mtc-ann", small)
    time_both("the longest of mtc-fs-inst", sorted(large, key=lambda source: len(source.data()))[-10:])

    table = table4(shared_data("volk2008"))
    print("\nTable 4, ours (the report's):")
    for feature, row in table.items():
        print(
            f"| `{feature}` |", " | ".join(f"{own:.3f} ({printed:.3f})" for own, printed in row.values()), "|"
        )
    print(f"r = {correlation(table, PITCH_AND_LINE_FEATURES):.3f} over the ten pitch and line-count features")
    print(f"r = {correlation(table, list(table)):.3f} over all {len(table)}")

    if arguments.values:
        counts = Counter(name for source in small for name in differences(source))
        print(f"\nOf {len(small)} melodies, those on which music21 differs:")
        print(*(f"{counts[name]:4} {name}" for name in extractors()), sep="\n")


if __name__ == "__main__":
    main()
