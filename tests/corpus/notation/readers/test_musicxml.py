from corpus.notation.pitch import Key
from corpus.notation.rhythm import Value
from tests.corpus.notation.readers.samples import (
    durations,
    lyrics,
    musicxml,
    mxl,
    note,
    onsets,
    pitches,
    read,
    refusal,
)


def sung(text, place="single", verse=1):
    return f'<lyric number="{verse}"><syllabic>{place}</syllabic><text>{text}</text></lyric>'


def test_every_wrapping_gives_the_same_melody():
    score = musicxml(note("C4") + note("") + note("Bb4", 24), fifths=-1)
    melody = read(".musicxml", score)
    assert (melody.title, pitches(melody), onsets(melody)) == ("Tune", "C4 Bb4", "0 2")
    assert melody.bars[0].key == Key(-1)
    timewise = score.replace("partwise", "timewise").replace("</measure></part>", "</part></measure>")
    timewise = timewise.replace('<part id="P1"><measure number="1">', '<measure number="1"><part id="P1">')
    utf16 = f'<?xml version="1.0" encoding="UTF-16"?>{score}'.encode("utf-16")
    assert read(".xml", score) == read(".mxl", mxl(score)) == read(".xml", timewise) == melody
    assert read(".xml", utf16) == melody


def test_the_first_verse_and_breath_marks():
    breath = "<notations><articulations><breath-mark/></articulations></notations>"
    first = note("C4", 12, sung("lit", "begin") + sung("two", verse=2)) + note(
        "D4", 12, sung("tle", "end") + breath
    )
    melody = read(".xml", musicxml(first + note("") + note("E4", 12, sung("only", verse=2))))
    assert lyrics(melody) == ["lit-", "-tle", ""]
    assert (melody.line_starts, melody.lines_proposed) == ((0, 3), False)


def test_the_sung_part_comes_first():
    head = "<attributes><divisions>12</divisions></attributes>"
    singer = f'<part id="P2"><measure>{head}{note("G4", 12, sung("la"))}</measure></part>'
    score = musicxml(note("C4") + note("E4", 12, "<chord/>"), more_parts=singer)
    assert read(".xml", score).voices == ("Singer", "Flute, top notes", "Flute, bottom notes")
    assert [pitches(read(".xml", score, voice)) for voice in range(3)] == ["G4", "E4", "C4"]


def test_a_second_voice_keeps_its_place_and_joins_the_first_where_it_is_absent():
    back = "<backup><duration>24</duration></backup>"
    score = musicxml(note("G4", 48) + back + note("E4", 12, "<voice>2</voice>"), note("C4", 48))
    lower = read(".xml", score, 1)
    assert (pitches(lower), onsets(lower), lower.voice) == ("E4 C4", "2 4", 1)


def test_rounded_durations_give_way_to_the_written_tuplet():
    ratio = (
        "<time-modification><actual-notes>7</actual-notes><normal-notes>4</normal-notes></time-modification>"
    )
    melody = read(
        ".xml", musicxml("".join(note("C4", n, f"<type>quarter</type>{ratio}") for n in [7] * 6 + [6]))
    )
    assert {event.value for event in melody.events} == {Value(2, 0, 7, 4)}


def test_grace_notes_take_no_time_and_cue_notes_make_no_sound():
    melody = read(
        ".xml", musicxml(note("D4", 0, "<grace/>") + note("C4") + note("G4", 12, "<cue/>") + note("E4"))
    )
    assert (pitches(melody), onsets(melody), durations(melody)) == ("C4 E4", "0 2", "1 1")


def test_unprinted_rests_after_an_upbeat_are_left_out():
    padding = note("", 24).replace("<note>", '<note print-object="no">')
    score = musicxml(note("G4") + padding, note("C5", 36), beats=3).replace('number="1"', 'number="0"')
    assert onsets(read(".xml", score)) == "0 1"


def test_a_microtone_is_remarked_on():
    melody = read(".xml", musicxml(note("C4")).replace("<alter>0", "<alter>0.5"))
    assert pitches(melody) == "C4"
    assert "Microtones" in dict(melody.metadata)["Remark"]


def test_entities_are_not_followed(tmp_path):
    (tmp_path / "private").write_text("private words")
    subset = f'<!DOCTYPE score-partwise [<!ENTITY e SYSTEM "{(tmp_path / "private").as_uri()}">]>'
    assert "entities" in refusal(".xml", subset + musicxml(note("C4")).replace("Tune", "&e;"))


def test_refusals_name_the_cause():
    score = musicxml(note("C4"))
    assert "The XML is damaged" in refusal(".xml", score[:-30])
    assert "neither MusicXML nor MEI" in refusal(".xml", "<catalogue/>")
    assert "no notes" in refusal(".xml", musicxml(note("")))
    assert "Bar 1: “H” is not a note name" in refusal(".xml", musicxml(note("H4")))
    assert "damaged" in refusal(".mxl", mxl(score)[:-30])


def test_a_rounded_gap_is_the_length_that_was_meant():
    score = musicxml("<forward><duration>85</duration></forward>" + note("C4", 171) + note("D4", 256))
    assert onsets(read(".xml", score.replace("<divisions>12", "<divisions>256"))) == "1/3 1"
