"""Ordinary files, note for note beside independent readers. docs/reference/formats.md has the differences."""

import re
import zipfile

import pytest

from corpus.notation import storage
from corpus.notation.engraving import engrave_lines
from corpus.notation.reading import read_file
from testbed import oracles
from testbed.oracles import from_first_note, ours
from testbed.shared_data import shared_data


def files(kind):
    paths = sorted(shared_data(f"formats/{kind}").iterdir())
    assert paths
    return paths


def melody_of(path):
    (reading,) = read_file(path.name, path.read_bytes())
    assert reading.melody, reading.error
    return reading.melody


@pytest.mark.parametrize("kind", ["abc", "esac", "mei", "midi", "musicxml", "pae"])
def test_every_file_reads_and_a_sample_engraves(kind):
    readings = [reading for path in files(kind) for reading in read_file(path.name, path.read_bytes())]
    assert [reading.id for reading in readings if reading.error] == ["CRE_clean-548"] * (kind == "abc")
    for reading in readings[:: len(readings) // 8 + 1]:
        assert storage.decode(storage.encode(reading.melody)) == reading.melody
        assert len(engrave_lines(reading.melody)) == len(reading.melody.line_starts)


def test_abc_agrees_with_abc2midi(tmp_path):
    tunes = re.split("(?m)^(?=X:)", shared_data("formats/abc/CRE_clean.abc").read_text("utf-8"))[1::8]
    readings = read_file("book.abc", "".join(tunes).encode())
    theirs = map(from_first_note, oracles.abc2midi(tunes, tmp_path))
    same = [from_first_note(ours(r.melody)) == notes for r, notes in zip(readings, theirs, strict=True)]
    assert sum(same) >= 0.99 * len(same) > 150


@pytest.mark.parametrize(("kind", "known"), [("mei", ["PT-1981-BR-MG-004"]), ("pae", ["400006537-1.1.1"])])
def test_agrees_with_verovio(kind, known):
    pairs = zip(files(kind), oracles.verovio(kind, files(kind)), strict=True)
    assert [
        p.stem for p, notes in pairs if from_first_note(ours(melody_of(p))) != from_first_note(notes)
    ] == known


def test_esac_agrees_with_verovio_up_to_the_last_line_which_it_loses():
    for path, notes in zip(files("esac"), oracles.verovio("esac", files("esac")), strict=True):
        melody = melody_of(path)
        assert ours(melody)[: melody.notes.line.index(melody.notes.line[-1])] == from_first_note(notes)


@pytest.mark.filterwarnings("ignore:::music21")
def test_musicxml_agrees_with_music21_after_the_upbeat():
    for path in files("musicxml"):
        melody = melody_of(path)
        mine, theirs = ours(melody), oracles.music21(path.read_bytes(), "musicxml")
        upbeat = melody.notes.bar.count(0)
        assert mine[:upbeat] == theirs[:upbeat], path.name
        assert from_first_note(mine[upbeat:]) == from_first_note(theirs[upbeat:]), path.name


def test_midi_keeps_every_onset_and_pitch_of_the_first_channel():
    for path in files("midi"):
        struck = from_first_note(oracles.midi_notes(path.read_bytes(), grid=48, channel=0))
        assert [(n[0], n[2]) for n in ours(melody_of(path))] == [(n[0], n[2]) for n in struck], path.name


def test_the_meertens_midi_files_give_the_notes_of_their_kern():
    with zipfile.ZipFile(shared_data("mtc-ann/midi.zip")) as archive:
        readings = [read_file(n, archive.read(n))[0] for n in archive.namelist() if n.endswith(".mid")]
    assert len(readings) == 360
    for reading in readings:
        kern = melody_of(shared_data(f"mtc-ann/krn/{reading.id}.krn"))
        assert ours(reading.melody) == from_first_note(ours(kern)), reading.id
