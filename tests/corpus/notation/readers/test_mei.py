import pytest

from corpus.notation.reading import read_file
from tests.corpus.notation.readers.samples import (
    durations,
    lyrics,
    mei,
    mei_notes,
    onsets,
    pitches,
    read,
    refusal,
    remarks,
)


def named(names):
    return "".join(mei_notes(name, extra=f'xml:id="{name}"') for name in names)


def test_header_and_either_extension():
    melody = read(".mei", mei(mei_notes("cd")))
    assert (melody.title, melody.metadata) == ("Tune", (("Composer", "Anonymous"),))
    assert read(".xml", mei(mei_notes("cd"))) == melody


def test_a_tie_carries_its_accidental_over_the_barline():
    first = mei_notes("f", 1, 'accid="s" xml:id="a"')
    melody = read(
        ".mei",
        mei(
            first, mei_notes("f", 2, 'xml:id="b"') + mei_notes("f", 2), signs='<tie startid="#a" endid="#b"/>'
        ),
    )
    assert (pitches(melody), durations(melody)) == ("F#4 F4", "6 2")


def test_phrases_are_lines_unless_they_run_through_a_repeat():
    phrases = "".join(f'<phrase startid="#{a}" endid="#{b}"/>' for a, b in ("cd", "ef", "fd"))
    melody = read(".mei", mei(named("cdef"), signs=phrases))
    assert (melody.notes.line, melody.lines_proposed) == ((0, 0, 1, 1), False)


def test_a_breath_ends_a_line():
    assert read(".mei", mei(named("cdef"), signs='<breath tstamp="3.5"/>')).notes.line == (0, 0, 0, 1)


def test_a_tuplet_span():
    span = '<tupletSpan num="3" numbase="2" startid="#c" endid="#e"/>'
    assert onsets(read(".mei", mei(named("cdef"), signs=span))) == "0 2/3 4/3 2"


def test_rests_and_repeated_bars():
    melody = read(
        ".mei", mei(mei_notes("c", 1), "<mRpt/>", "<mRest/>", '<multiRest num="2"/>', mei_notes("d"))
    )
    assert (pitches(melody), onsets(melody)) == ("C4 C4 D4", "0 4 20")


def test_the_editor_s_reading_is_taken():
    choice = f"<choice><sic>{mei_notes('c')}</sic><corr>{mei_notes('d')}</corr></choice>"
    assert pitches(read(".mei", mei(f"{choice}<del>{mei_notes('e')}</del>"))) == "D4"


def test_a_dot_and_a_staccato_that_the_editor_supplies_count():
    def note(signs):
        return read(".mei", mei(f'<note pname="c" oct="4" dur="4">{signs}</note>')).events[0]

    signs = '<dot/><artic artic="stacc"/>'
    supplied = note(f"<supplied>{signs}</supplied>")
    assert (supplied.value.dots, supplied.marks) == (1, ("staccato",))
    assert supplied == note(signs)
    assert note(f"<choice><sic>{signs}</sic><corr/></choice>") == note(f"<del>{signs}</del>") == note("")


def test_chords_layers_and_lyrics():
    chord = f'<chord dur="4">{mei_notes("eg")}<verse n="1"><syl wordpos="i">la</syl></verse></chord>'
    score = mei(f"{chord}</layer><layer>{mei_notes('c')}")
    assert [pitches(read(".mei", score, voice)) for voice in range(3)] == ["G4", "E4", "C4"]
    assert lyrics(read(".mei", score)) == ["la-"]


def test_each_division_is_a_tune():
    score = mei(mei_notes("c"))
    division = score[score.index("<mdiv>") : score.index("</body>")]
    readings = read_file(
        "set.mei", score.replace(division, division + division.replace('"c"', '"d"')).encode()
    )
    assert [(r.id, pitches(r.melody)) for r in readings] == [("set-1", "C4"), ("set-2", "D4")]


def test_what_cannot_be_read_is_refused_and_not_skipped():
    assert "<beatRpt> is not read" in refusal(".mei", mei(mei_notes("c") + "<beatRpt/>"))
    assert "no duration" in refusal(".mei", mei('<note pname="c" oct="4"/>'))
    assert "no pitch name" in refusal(".mei", mei('<note dur="4"/>'))
    assert "ratio" in refusal(".mei", mei(mei_notes("c", 8, 'tuplet="i1"')))
    assert "only points at another" in refusal(".mei", mei(mei_notes("c") + '<beam copyof="#b"/>'))


def test_a_bar_that_a_system_break_divides_is_one_bar():
    score = mei(mei_notes("cde"), mei_notes("f")).replace('<measure n="1"', '<measure n="1" right="invis"')
    assert len(read(".mei", score).bars) == 2
    assert len(read(".mei", score.replace('<measure n="2"', '<measure n="1"')).bars) == 1


F = '<note pname="f" oct="4" dur="4">{}</note>'
SHARP = '<staffDef n="1" keysig="1s"/>'


@pytest.mark.parametrize(
    ("score", "expected"),
    [
        (mei(F).replace("<layer>", f"{SHARP}<layer>"), "F#4"),
        (mei(F).replace("<staff ", f"{SHARP}<staff "), "F#4"),
        (mei(F).replace('keysig="0"', 'key.sig="mixed" key.sig.mixed="f5s b4f"'), "F#4"),
        (
            mei(F.format('<choice><corr><accid accid="s"/></corr><sic><accid accid="n"/></sic></choice>')),
            "F#4",
        ),
        (mei(F.format('<accid accid="s"/>') + "<barLine/>" + F), "F#4 F4"),
        (mei(f"<abbr>{F}</abbr>{mei_notes('g')}"), "F4 G4"),
        (mei(f'{F}</layer><layer n="1">{mei_notes("g")}').replace("<layer>", '<layer n="2">'), "G4"),
        (mei(f'{F}<space dur="4"/></layer><layer><space dur="4"/>{mei_notes("g")}'), "F4 G4"),
    ],
    ids=["in staff", "in measure", "mixed", "corrected", "barline", "abbreviation", "layer order", "space"],
)
def test_less_usual_encodings_keep_their_pitches(score, expected):
    assert pitches(read(".mei", score)) == expected


def test_what_could_change_the_notes_is_not_passed_over():
    assert "<unknown>" in refusal(".mei", mei(f"<unknown>{F}</unknown>{F}"))
    assert "“2#”" in refusal(".mei", mei(F, key="2#"))


def test_a_group_of_meters_is_added_up():
    group = (
        '<meterSigGrp func="mixed"><meterSig count="2" unit="4"/><meterSig count="3" unit="8"/></meterSigGrp>'
    )
    assert str(read(".mei", mei(group + F)).bars[0].meter) == "4+3/8"


def test_lyrics_are_verse_1_wherever_it_is_listed_and_the_refrain():
    verses = '<verse n="2"><syl>two</syl></verse><verse n="1"><syl>one</syl></verse>'
    score = mei(F.format(verses) + F.format("<refrain><syl>hey</syl></refrain>"))
    assert lyrics(read(".mei", score)) == ["one", "hey"]


def test_a_space_without_a_duration_fills_out_its_bar():
    assert (
        onsets(read(".mei", mei(mei_notes("c", 1), f"<space/>{mei_notes('g')}", mei_notes("e")))) == "0 7 8"
    )
    assert (
        onsets(read(".mei", mei(f"{mei_notes('c')}<space/>", f"<space/>{mei_notes('defg')}"))) == "0 4 5 6 7"
    )


def test_a_space_leaves_room_for_a_tuplet_that_is_given_later():
    span = '<tupletSpan startid="#c" endid="#e" num="3" numbase="2"/>'
    assert onsets(read(".mei", mei(f"<space/>{named('cde')}", signs=span))) == "2 8/3 10/3"


def test_a_note_takes_after_the_one_before_and_the_first_in_a_bar_after_the_defaults():
    text = mei('<note pname="c" oct="5" dur="2"/><note pname="d"/>', '<note pname="e"/><note pname="f"/>')
    melody = read(".mei", text.replace("<scoreDef", '<scoreDef dur.default="4" oct.default="4"'))
    assert (pitches(melody), durations(melody)) == ("C5 D5 E4 F4", "2 2 1 1")


def test_signs_and_words_in_a_rejected_reading_do_not_count():
    words = "<verse><syl><choice><sic>lu</sic><corr>la</corr></choice>!</syl></verse>"
    notes = f'{named("c")}<note pname="c" oct="4" dur="4" xml:id="b">{words}</note>'
    signs = '<tie startid="#c" endid="#b"/><slur startid="#c" endid="#b"/><fermata startid="#c"/>'
    melody = read(".mei", mei(notes, signs=f"<app><lem/><rdg>{signs}</rdg></app><del>{signs}</del>"))
    assert (lyrics(melody), melody.events[0].slur_starts, melody.events[0].marks) == (["", "la!"], 0, ())
    assert remarks(melody) == "Left out: the readings that the editor rejected."
    assert len(read(".mei", mei(notes, signs=f"<app><lem>{signs}</lem><rdg/></app>"))) == 1
