import csv
from functools import cache
from itertools import product
from random import Random

import numpy as np
import pytest
from click.testing import CliRunner
from msgspec.structs import replace

from corpus.notation.melody import NO_RHYTHM
from corpus.notation.readers.kern import read
from similarity.characteristic import finding, matching
from similarity.characteristic.candidates import candidates_in
from similarity.characteristic.finding import characteristic_motifs, describe_all
from similarity.characteristic.matching import count_holders, occurrences_of
from similarity.characteristic.motif import Aspects, Figure, Occurrence
from similarity.characteristic.notes import ANY, OPENS_LINE, OPENS_MELODY
from tunekin.cli import main

LEAPS = "4c 4b 4d 4cc#"


def kern(*lines, meter="4/4"):
    return "\n".join(
        ["**kern", f"*M{meter}", "=", *(n for one in lines for n in f"{{{one}}}".split()), "*-\n"]
    )


def tune(*lines):
    return read(kern(*lines))


def steps(random, count):
    return " ".join(f"4{random.choice('efg')}" for _ in range(count))


@cache
def collection():
    """Four of the norm's five melodies have LEAPS at note 4, as does one of the 30 others."""
    random = Random(1)
    texts = {f"other-{n}": kern(steps(random, 12)) for n in range(29)}
    for name in "own-0", "own-1", "own-2", "own-3", "stray":
        texts[name] = kern(f"{steps(random, 4)} {LEAPS} {steps(random, 4)}")
    texts["own-4"] = kern(steps(random, 12))
    return texts, {name: read(text) for name, text in texts.items()}, {f"own-{n}": "Own" for n in range(5)}


def figure_of(melody, aspects, changes=0, opens=ANY, closes=False):
    runs = candidates_in(list(describe_all({"": melody}).values()), [aspects], len(melody))
    [row] = np.flatnonzero((runs.first == 0) & (runs.steps[:, 0, 0, 0] == opens))
    return Figure(aspects, len(melody), changes, opens, closes, runs.steps[row].tobytes())


def fewest_changes(figure, run):
    """By recursion on pitches: one inner note is replaced, added or dropped between two that match."""
    if len(figure) < 2 or len(run) < 2:
        return 0 if len(figure) == len(run) == 1 else 99
    return min(
        (a + b > 2) + fewest_changes(figure[a:], run[b:])
        if a < len(figure) and b < len(run) and figure[a] - figure[0] == run[b] - run[0]
        else 99
        for a, b in product((1, 2), repeat=2)
    )


def test_matching_agrees_with_a_plain_search(monkeypatch):
    monkeypatch.setattr(matching, "MELODIES_AT_ONCE", 70)
    random = Random(0)
    melodies = {f"{n:02}": tune(*(steps(random, random.randint(2, 7)) for _ in "ab")) for n in range(80)}
    described, total = describe_all(melodies), 0
    for changes, opens, closes in product(range(3), (ANY, OPENS_LINE, OPENS_MELODY), (False, True)):
        source, expected = tune(steps(random, 3 + changes)), []
        for name, melody in melodies.items():
            midi, line, taken = melody.notes.midi, (None, *melody.notes.line, None), set()
            runs = [
                (fewest_changes(source.notes.midi, midi[a : b + 1]), a, b)
                for a in range(len(midi))
                for b in range(a, len(midi))
                if line[a + 1] == line[b + 1]
                and {ANY: True, OPENS_LINE: line[a] != line[a + 1], OPENS_MELODY: a == 0}[opens]
                and (not closes or line[b + 1] != line[b + 2])
            ]
            for needed, a, b in sorted(runs):
                if needed <= changes and taken.isdisjoint(range(a, b + 1)):
                    taken.update(range(a, b + 1))
                    expected.append(Occurrence(name, a, b, needed))
        figure = figure_of(source, Aspects(intervals=True), changes, opens, closes)
        assert occurrences_of([figure], described) == [sorted(expected)]
        assert count_holders([figure], described) == [len({one.melody for one in expected})]
        total += len(expected)
    assert total > 100


def test_each_aspect_tells_apart_what_it_names():
    melodies = {
        "same": tune("4.c 8e 4g 4f"),
        "transposed": tune("4.d 8f# 4a 4g"),
        "augmented": read(kern("2.c 4e 2g 2f", meter="4/2")),
        "even": tune("4c 4e 4g 4f"),
        "shifted": tune("4r 4.c 8e 4g = 4f"),
        "other pitches": tune("4.g 8g 4c 4d"),
        "high in its melody": tune("4.c 8e 4g 4f", "4C 4C 4C 4C"),
        "no rhythm": replace(tune("4.c 8e 4g 4f"), metadata=(("Remark", NO_RHYTHM),)),
        "broken by a line": tune("4.c 8e", "4g 4f"),
    }

    def lacking(**aspects):
        [found] = occurrences_of([figure_of(melodies["same"], Aspects(**aspects))], describe_all(melodies))
        return melodies.keys() - {one.melody for one in found} - {"broken by a line"}, len(found)

    assert lacking(intervals=True) == ({"other pitches"}, 7)
    assert lacking(intervals=True, height=True)[0] == {"other pitches", "high in its melody"}
    assert lacking(lengths=True)[0] == {"even", "no rhythm"}
    assert lacking(lengths=True, accents=True)[0] == {"even", "no rhythm", "shifted"}
    assert figure_of(melodies["same"], Aspects(True, height=True), 1, OPENS_LINE, True).rule == (
        "4 notes that open a line and close a line, with the same intervals and height but for 1 change"
    )


def test_a_planted_figure_comes_first_in_any_key_and_order_and_is_counted_beyond_the_sample(monkeypatch):
    _, melodies, norms = collection()
    motifs = characteristic_motifs(melodies, norms)["Own"]
    best = motifs[0]
    assert (best.inside, best.outside, best.stability) == (4, 1, 0.75)
    assert [one.melody for one in best.occurrences] == ["own-0", "own-1", "own-2", "own-3"]
    assert all(4 <= one.first < one.last <= 7 for one in best.occurrences)
    assert sum(motif.score for motif in motifs) == pytest.approx(1, abs=1e-4)
    assert all(motif.inside >= 3 and motif.outside <= 3 for motif in motifs)

    moved = {name: melodies[name].transposed(n % 5) for n, name in enumerate(reversed(melodies))}
    assert characteristic_motifs(moved, norms)["Own"] == motifs
    monkeypatch.setattr(finding, "SAMPLE", 20)
    assert characteristic_motifs(melodies, norms)["Own"][0].outside == 1


def test_a_rhythm_is_found_under_different_pitches():
    random, (_, melodies, _) = Random(2), collection()
    own = {
        f"snap-{n}": tune(
            " ".join(f"{length}{random.choice('cdefg')}" for length in ["16", "8.", "16", "8.", "2"])
        )
        for n in range(8)
    }
    [best, *_] = characteristic_motifs(melodies | own, dict.fromkeys(own, "Snap"))["Snap"]
    assert (best.kind, best.inside, best.outside) == ("rhythmic", 8, 0)


def test_what_is_alone_common_or_too_short_has_no_motif():
    same = {str(n): tune(LEAPS) for n in range(4)} | {"a": tune("4c"), "b": tune("4c 4d")}
    norms = {"0": "Alone", "1": "Common", "2": "Common", "3": "", "a": "Short", "b": "Short", "gone": "Gone"}
    assert characteristic_motifs(same, norms) == {"Alone": [], "Common": [], "Short": []}
    assert characteristic_motifs({}, {}) == {}


def test_the_command_prints_each_occurrence_and_names_what_it_left_out(tmp_path):
    texts, melodies, norms = collection()
    (folder := tmp_path / "tunes").mkdir()
    for name, text in texts.items():
        (folder / f"{name}.krn").write_text(text)
    (folder / "bad.krn").write_text("**kern\n*-\n")
    labels = tmp_path / "labels.csv"
    labels.write_text("Melody;Norm\nstray;Alone\ngone;Own\n" + "".join(f"{name};Own\n" for name in norms))
    result = CliRunner().invoke(main, ["motifs", str(folder), "--labels", str(labels)])
    header, *rows = csv.reader(result.stdout.splitlines())
    assert header[:6] == ["norm", "motif", "melody", "first", "last", "score"]
    assert [(*row[:3], int(row[3]), int(row[4]), float(row[5])) for row in rows] == [
        ("Own", f"M{number}", *one[:3], motif.score)
        for number, motif in enumerate(characteristic_motifs(melodies, norms)["Own"], 1)
        for one in motif.occurrences
    ]
    assert result.exit_code == 1
    assert all(words in result.stderr for words in ("bad.krn", "such as gone", "no motif: 1, such as Alone"))
