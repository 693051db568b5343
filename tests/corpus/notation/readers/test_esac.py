from corpus.notation.reading import read_file
from tests.corpus.notation.readers.samples import durations, esac, pitches, read, refusal


def test_degrees_and_lengths():
    melody = read(".esa", esac("-51_3b_.4#  +1__0_(765)", "08  G 4/4"))
    assert pitches(melody) == "D4 G4 Bb4 C#5 G5 F#5 E5 D5"
    assert durations(melody) == "1/2 1 3/2 1/2 2 1/3 1/3 1/3"


def test_a_minor_tune_gets_a_minor_signature():
    assert read(".esa", esac("13b56b7b", "08  G FREI")).bars[0].key.sharps == -2


def test_lines_begin_inside_a_bar_or_after_a_full_one():
    melody = read(".esa", esac("5  1_2\n    3  4_5_\n    1__", "08  C 2/4"))
    assert melody.notes.line == (0, 0, 0, 1, 1, 1, 2)
    assert melody.notes.bar == (0, 1, 1, 1, 2, 2, 3)


def test_each_bar_takes_the_listed_meter_that_fits():
    melody = read(".esa", esac("11  111  11  11", "04  C 2/4 3/4"))
    assert [str(bar.meter) for bar in melody.bars] == ["2/4", "3/4", "2/4", "2/4"]


def test_records_with_titles_and_a_bad_one():
    text = f"SONGS\n{esac('1')}REG[Europa]\n\nSONGS\n{esac('18')}"
    good, bad = read_file("songs.sm", text.encode())
    assert (good.melody.title, good.melody.metadata) == ("Tune", (("Number", "T0001"), ("Region", "Europa")))
    assert "“8” in “18” is not EsAC" in bad.error


def test_a_record_that_is_cut_short_is_refused():
    assert "not closed" in refusal(".esa", esac("1234")[:-9])
