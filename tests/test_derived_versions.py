"""No computation's output changes unless its version does, or sites would go on showing the old values.

`derived_samples.json` has what each declaration gave for a fixed sample. To write it anew, run this file
with RECORD_SAMPLES=1. That too refuses a changed output under the same version.
"""

import json
import os
import re
from importlib import import_module
from pathlib import Path

import numpy as np
import pytest
from django.conf import settings
from msgspec import to_builtins

from annotations.measures.scores import round_scores
from corpus.importing.melodies import import_melodies
from corpus.melodies.engraving import staves
from corpus.melodies.engraving_ahead import engrave_collection
from corpus.melodies.records import unarchived
from corpus.models import Engraving, MelodyRecord, Norm
from corpus.norms.operations import dissolve_norm
from corpus.notation.sources import find_sources
from corpus.tabular.labels import Label
from groundwork.derived.editions import DECLARED, digest
from groundwork.roles import RATER
from similarity.aligned.alignments import stored_alignment, stored_tree
from similarity.discovery.job import proposed_norms
from similarity.layout.places import link_weights
from similarity.map.job import places
from similarity.models import Proposal, QueuePlace
from similarity.motifs.found import MOTIF_NOTES, motifs_of
from similarity.search.index import search_index
from similarity.search.index_rows import (
    ENCODED,
    NEIGHBOURS,
    WRITTEN,
    current_versions,
    read_lists,
    unpack_lists,
)
from similarity.site_features.norms import norm_subset
from similarity.site_features.values import histogram_counts, load_features
from similarity.site_measures.ranking import measure_ranking
from similarity.sorting.norm_fit import fit_of
from similarity.sorting.queue_order import queue_order
from tests.factories import make_person, make_round, rate_round
from tunekin.demo import study

RECORD = Path(__file__).with_name("derived_samples.json")
NORMS = {
    "Star": ["twinkle", "baa-baa-black-sheep", "altijd-is-kortjakje-ziek"],
    "Mambru": ["malbrough", "mambru", "jolly-good-fellow"],
    "": ["bruder-martin", "we-wont-go-home"],
}


def made(declaration, *subject):
    """As it is read back from the database."""
    declaration.refresh(*subject)
    return declaration(*subject)


def outputs():
    """For each declaration, its output in named parts. A new feature or measure is a new part."""
    labels = {m: Label(norm, m == ids[0], "") for norm, ids in NORMS.items() for m in ids if norm}
    files = [study.FOLDER / "tunes" / f"{melody}.krn" for ids in NORMS.values() for melody in ids]
    import_melodies(list(find_sources(files)), labels)
    norm = Norm.objects.get(name="Mambru")
    round_ = rate_round(make_round([norm], [make_person("Rater 1", RATER)]))
    versions = {record.pk: record.current for record in MelodyRecord.objects.order_by("pk")}
    index = made(search_index)
    queue_order.refresh()
    engrave_collection.refresh()
    matrix, fit = load_features(unarchived().order_by("pk")), made(fit_of, norm)

    def of_each(rows, summary):
        values = rows.read(version.pk for version in versions.values())
        return {melody: summary(values[version.pk]) for melody, version in versions.items()}

    def proposed():
        dissolve_norm(Norm.objects.get(name="Star"), by=None)
        proposed_norms.refresh()
        return {" ".join(one.melodies): one.confidences for one in Proposal.objects.all()}

    def drawn(melody):
        lines = staves(versions[melody], 2)
        return [
            [len(line.svg), digest(re.sub(r"[\d.-]", "", line.svg)), digest(line.sound)] for line in lines
        ]

    return {
        "engraving ahead": {"engraved": Engraving.objects.count()},
        "engravings": {melody: drawn(melody) for melody in ("mambru", "bruder-martin")},
        "features": {one.name: matrix[one.name] for one in matrix.features},
        "feature histograms": {name: rest for name, *rest in made(histogram_counts)},
        "best subset": {"steps": [step.average_precision for step in made(norm_subset, norm).steps[:1]]},
        "written notes": of_each(WRITTEN, digest),
        "encoded melodies": of_each(ENCODED, digest),
        "neighbours": of_each(NEIGHBOURS, lambda value: unpack_lists([value]).scores[0, : len(versions) - 1]),
        "search index": index,
        # The places themselves follow from the last digits, in which processors differ.
        "map": {
            "melodies": made(places).melodies,
            "links": np.sort(link_weights(read_lists(current_versions())[0]).data),
        },
        "queue order": dict(QueuePlace.objects.values_list("record", "confidence")),
        "norm fit": {member.melody: member[1:3] for member in fit.members} | fit.outsiders,
        "alignment": {
            one.id: [*one.columns, *one.notes[3].item()]
            for one in made(stored_alignment, norm).synopsis.variants
        },
        "tree of variants": {"groups": made(stored_tree, norm).groups},
        "characteristic motifs": {
            str(place): [motif.figure.rule, *motif[1:]]
            for place, motif in enumerate(made(motifs_of, norm).motifs[:3])
        },
        "motif notes": of_each(MOTIF_NOTES, digest),
        "round scores": {name: np.frombuffer(row) for name, row in made(round_scores, round_).scores.items()},
        "measure ranking": {
            name: list(metrics.values()) for name, metrics in made(measure_ranking).metrics.items()
        },
        "proposed norms": proposed(),  # last, since it unsorts a norm
    }


def flat(output):
    if isinstance(output, list):
        return [leaf for part in output for leaf in flat(part)]
    if isinstance(output, float):
        return [float(f"{output:.6g}") if np.isfinite(output) else str(output)]
    return [output]


def about(output):
    """Processors differ in the last digits."""
    return [pytest.approx(one, rel=1e-4, abs=1e-6) if isinstance(one, float) else one for one in output]


def test_an_output_changes_only_with_its_version(db):
    import_module(settings.ROOT_URLCONF)
    found = json.loads(json.dumps(to_builtins(outputs(), enc_hook=lambda array: array.tolist())))
    assert found.keys() == DECLARED.keys(), "Every declaration needs a sample in outputs()."
    recorded, recording = json.loads(RECORD.read_text()), "RECORD_SAMPLES" in os.environ
    now, faults = {}, []
    for name, declaration in sorted(DECLARED.items()):
        parts = {part: flat(output) for part, output in found[name].items()}
        assert parts, name
        now[name] = {"edition": declaration.edition, "output": parts}
        before = recorded.get(name, {"edition": None, "output": {}})
        changed = [part for part, output in before["output"].items() if parts.get(part) != about(output)]
        if changed and before["edition"] == declaration.edition:
            faults.append(f"Raise the version of “{name}”, which now gives other values for {changed[:3]}.")
        elif (changed or name not in recorded) and not recording:
            faults.append(
                f"Record “{name}” anew, with RECORD_SAMPLES=1. If code that it does not follow has changed "
                "its values, raise its version first."
            )
    assert not faults, "\n".join(faults)
    if recording:
        RECORD.write_text(re.sub(r"\n {4}|\n {3}(?=\])", "", json.dumps(now, indent=1)) + "\n")
