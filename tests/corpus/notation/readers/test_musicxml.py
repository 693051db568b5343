import pytest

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
    melody = read(".xml", musicxml(note("C4")).replace("<alter>0", "<alter>0.4"))
    assert pitches(melody) == "C+4"
    assert dict(melody.metadata)["Remark"] == "The microtones on C are rounded to quarter tones."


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


def test_a_melody_that_changes_voice_or_staff_within_a_bar_loses_no_note():
    other_voice = note("C4", 24, "<voice>1</voice>") + note("D4", 24, "<voice>2</voice>")
    other_staff = note("E4", 24, "<staff>1</staff>") + note("G3", 24, "<staff>2</staff>")
    melody = read(".xml", musicxml(other_voice, other_staff))
    assert (pitches(melody), onsets(melody)) == ("C4 D4 E4 G3", "0 2 4 6")


def test_two_layers_that_are_both_called_voice_1():
    score = musicxml(note("G4", 48) + "<backup><duration>48</duration></backup>" + note("C4", 2) * 24)
    assert [len(read(".xml", score, voice)) for voice in (0, 1)] == [1, 24]


def test_the_middle_of_a_tie_may_say_continue():
    tied = [f'<notations><tied type="{kind}"/></notations>' for kind in ("start", "continue", "stop")]
    assert durations(read(".xml", musicxml("".join(note("C4", 12, sign) for sign in tied)))) == "3"


def test_lyrics_are_the_first_verse_and_the_chorus():
    def sung(**words):
        return note(
            "C4", 12, "".join(f'<lyric number="{n}"><text>{w}</text></lyric>' for n, w in words.items())
        )

    score = musicxml(sung(verse2="And") + sung(verse2="two", verse1="one") + sung(chorus1="hey"))
    assert lyrics(read(".xml", score)) == ["", "one", "hey"]


def test_repeat_signs_for_bars_are_written_out():
    sign = (
        '<attributes><measure-style><measure-repeat type="{}">2</measure-repeat></measure-style></attributes>'
    )
    rest = note("", 48)
    bars = note("C4", 48), note("D4", 48), sign.format("start") + rest, rest, sign.format("stop") + rest
    assert pitches(read(".xml", musicxml(*bars))) == "C4 D4 C4 D4"


def test_a_slash_is_no_pitch():
    assert pitches(read(".xml", musicxml(note("C4") + note("B4", 12, "<notehead>slash</notehead>")))) == "C4"


@pytest.mark.parametrize(("text", "tempo"), [("92,5", 92.5), ("fast", None), ("nan", None)])
def test_an_odd_tempo_refuses_nothing(text, tempo):
    assert read(".xml", musicxml(f'<sound tempo="{text}"/>' + note("C4"))).tempo == tempo
