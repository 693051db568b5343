import pytest
from hypothesis import given
from hypothesis import strategies as st

from corpus.notation.reading import MAX_FILE_BYTES, read_file
from corpus.notation.text import decode_text
from tests.corpus.notation.melodies import kern_text

TUNE = kern_text("{4c 4d}")


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16", "cp1252"])
def test_accents_survive_every_usual_encoding(encoding):
    (reading,) = read_file("folder/Lied.1.KRN", f"!!!OTL: “Schön” één\n{TUNE}".encode(encoding))
    assert (reading.id, reading.melody.title) == ("Lied.1", "“Schön” één")


@given(st.text("aZ ,\néüßÉñłж", min_size=1, max_size=200), st.sampled_from(["utf-8", "utf-8-sig", "utf-16"]))
def test_unicode_is_decoded_however_short_or_accented(text, encoding):
    assert decode_text(text.encode(encoding)) == text


WESTERN = [
    "Één",
    "Schön",
    "Frère Jacques",
    "Mañana",
    "Tromsø",
    "São João",
    "voilà",
    "’t Was",
    "Sí Bheag",
    "Þú",
]


@pytest.mark.parametrize(
    ("encoding", "title"),
    [
        *[("cp1252", title) for title in WESTERN],
        ("cp850", "Es waren zwei Königskinder, die Müllerin"),
        ("cp1250", "Szła dzieweczka do laseczka"),
        ("cp1250", "Tavaszi szél vizet áraszt, erdő"),
        ("cp1251", "Ой у лузі червона калина"),
        ("koi8-r", "Во поле берёза стояла"),
        ("cp1253", "Μήλο μου κόκκινο"),
    ],
)
def test_a_title_tells_the_code_page(encoding, title):
    for text in f"!!!OTL: {title}\n{TUNE}", f"melody,norm\nNLB001,{title}\n":
        assert decode_text(text.encode(encoding)) == text


def test_an_accent_far_into_a_file_counts():
    text = "NLB001,Norm\n" * 50_000 + "NLB002,Één\n"
    assert decode_text(text.encode()) == text


def test_tunes_are_numbered_and_fail_one_by_one():
    data = (TUNE + kern_text("4h") + TUNE).encode()
    readings = read_file("book.krn", data)
    assert [(r.id, r.melody is not None) for r in readings] == [
        ("book-1", True),
        ("book-2", False),
        ("book-3", True),
    ]
    assert "4h" in readings[1].error
    assert read_file("book.krn", data, tune=2) == readings[2:]


@pytest.mark.parametrize(
    ("name", "size", "cause"),
    [
        ("a.pdf", 9, "known extension"),
        ("a.krn", 0, "empty"),
        ("a.krn", MAX_FILE_BYTES + 1, "larger than 20 MB"),
    ],
)
def test_refusals_name_the_cause(name, size, cause):
    (reading,) = read_file(name, b"x" * size)
    assert reading.melody is None
    assert cause in reading.error
