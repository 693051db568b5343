"""What readers keep as comments, and what they say that they left out."""

from corpus.melodies.words import words_of
from tests.corpus.notation.readers.samples import mei, mei_notes, musicxml, note, raw_midi, read, remarks


def test_kern_comments_are_kept_and_searched_but_not_those_for_layout():
    head = "!!!OTL: Lied\n!!    1930 aufgezeichnet\n!!\n!!! no colon\n"
    melody = read(".krn", f"{head}**kern\n!! segment 0.0\n4c\n!!linebreak:original\n!!LO:PB\n4d\n*-\n!!end\n")
    assert melody.metadata == (("Comment", "1930 aufgezeichnet"), ("Comment", "no colon"), ("Comment", "end"))
    assert "1930 aufgezeichnet" in words_of("a", melody)


def test_kern():
    rows = ["**kern **text **text **dynam", "!blot ! ! !", "4c one two p", "*- *- *- *-"]
    melody = read(".krn", "\n".join(rows).replace(" ", "\t"))
    assert remarks(melody) == "Left out: comments on single notes and the spine **dynam."


def test_musicxml():
    verses = "".join(f'<lyric number="{n}"><text>la</text></lyric>' for n in (1, 2))
    melody = read(".xml", musicxml("<harmony/>" + note("C4", 24, verses) + note("D4", 24, "<cue/>")))
    assert remarks(melody) == "Left out: chord symbols and cue notes."


def test_mei():
    verses = "".join(f'<verse n="{n}"><syl>la</syl></verse>' for n in (1, 2))
    notes = f'<note pname="c" oct="4" dur="2">{verses}</note>' + mei_notes("e", 2, 'accid="1qf"')
    said = remarks(read(".mei", mei(notes, signs="<dynam>p</dynam>")))
    assert "Left out: dynamics." in said


def test_midi():
    melody = read(".mid", raw_midi(b"\0\x99$@\0\xe0\0\x60\0\x90<@\x60<\0"))
    assert "Left out: pitch bends and the drums." in remarks(melody)
