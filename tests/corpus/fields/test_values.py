from datetime import date

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from corpus.fields.dates import FIRST_DAY, LAST_DAY, in_words, read_date
from corpus.fields.header_names import header_values
from corpus.fields.values import ambiguity, fits, guess_type, read_number, span_of, tidy_value, value_key
from corpus.notation.reading import read_file

DATES = {
    (
        1850_01_01,
        1850_12_31,
    ): "1850|ca. 1850|c.1850|circa 1850|[1850]|1850?|um 1850|± 1850|1850///|1850-00-00",
    (
        1935_03_12,
        1935_03_12,
    ): "12.3.1935|12-03-1935|12/3/1935|1935-03-12|1935/03/12/|12 March 1935|12.III.1935"
    "|March 12th, 1935|12. März 1935|12 mrt. 1935|1935-03-12 00:00:00|1935 March 12|12-Mar-1935|19350312",
    (1936_02_01, 1936_02_29): "1936-02|2.1936|Feb 1936|février 1936",
    (1928_01_01, 1932_12_31): "1928-1932|1928–32|1928/1932|1928///-1932///|ca. 1928 - ca. 1932|1928..1932"
    "|between 1928 and 1932|1932; 1928",
    (1930_01_01, 1939_12_31): "1930s|193-|193x",
    (1800_01_01, 1899_12_31): "19th century|19th c.|19e eeuw|19. Jh.",
    (FIRST_DAY, 1882_01_00): "<1882|before 1882",
    (1900_12_32, LAST_DAY): "after 1900",
    None: "spring|31.2.1935|13.13.1935|12.3.35|35|19350|1940-1930|1930 Odessa|0000",
}


def test_dates_as_archives_write_them():
    for span, texts in DATES.items():
        assert {text: read_date(text) for text in texts.split("|")} == dict.fromkeys(texts.split("|"), span)
    words = [in_words(read_date(text)) for text in ("<1882", "after 3.4.1900", "1930s", "c.1850")]
    assert words == ["before 1882", "after 3 April 1900", "1930 to 1939", "1850"]


@settings(max_examples=40, derandomize=True, deadline=None)
@given(st.dates(date(1000, 1, 1)), st.text("0123456789./-–, ?;<cs²٣e", max_size=14))
def test_every_day_is_read_in_every_spelling_and_no_text_breaks_the_reading(day, noise):
    number = int(f"{day:%Y%m%d}")
    for spelling in ("%Y-%m-%d", "%d.%m.%Y", "%d %B %Y", "%b %d, %Y"):
        assert read_date(day.strftime(spelling)) == (number, number)
    assert read_date(f"{day:%m/%d/%Y}", month_first=True) == (number, number)
    for type_ in ("date", "number"):
        assert (span := span_of(noise, type_)) is None or span.low <= span.high


def test_numbers_with_either_decimal_sign():
    numbers = {"12": 12, "−0,5": -0.5, "1.5": 1.5, "1,250": 1250, "1.250,5": 1250.5, "1 250 000": 1250000}
    numbers |= {"101.": 101, "1.250": 1.25, "1E+03": 1000, "9–12": None, "nan": None, "3126_1": None}
    assert {text: read_number(text) for text in numbers} == numbers
    numbers |= {"1,250": 1.25, "1.250": 1250, "+1.250": 1250}
    assert {text: read_number(text, decimal_comma=True) for text in numbers} == numbers


@pytest.mark.parametrize(
    ("name", "texts", "expected"),
    [
        ("Collected", ["1930", "ca. 1850", "n.d."], "date"),
        ("Date", ["1930", "spring"], "date"),
        ("Date", ["3/25/1935", "3/4/1935"], "date-month-first"),
        ("Date", ["12855", "13479"], "date"),
        ("Tempo", ["９６．５", "NaN"], "number"),
        ("Page", ["1930", "1204"], "number"),
        ("Age", ["71", "8,5"], "number-decimal-comma"),
        ("Copies", ["1.200", "1.200.000"], "number-decimal-comma"),
        ("Copies", ["1.200", "0.125"], "number"),
        ("Copies", ["1.200", "950"], "text"),
        ("Copies", ["1.200", "0,5", "0.5"], "text"),
        ("Bars", ["9–12", "8"], "text"),
    ],
)
def test_a_type_is_guessed(name, texts, expected):
    assert guess_type(name, texts) == expected


def test_what_could_be_read_in_two_ways_is_named_unless_other_values_settle_it():
    assert "“3/4/1935” is read with the day first" in ambiguity(["3/4/1935"], "date")
    assert "with the day first" in ambiguity(["3.4.1935", "3.25.1935"], "date")
    assert ambiguity(["3/4/1935", "25/3/1935"], "date") == ambiguity(["3.4.1935"], "date") == ""
    assert ambiguity(["7", "1,250"], "number").startswith("“1,250” is read as 1250.")


def test_unknown_values_and_keys():
    assert [tidy_value(text) for text in ("-", " ? ", "–", " a\n b ")] == ["", "", "", "a b"]
    assert (fits("n.d.", "date"), fits("soon", "date")) == (True, False)
    assert value_key("Umań'") == value_key("UMAN") != value_key("Uman#")


def test_headers_get_readable_names_and_running_text_is_no_field():
    def values(name, text):
        return header_values(read_file(name, text.encode())[0].melody)

    records = "!!!OTL: T\n!!!AFR: song\n!!!ENC: A\n!!!ENC: B\n!!!ODT: -\n!!!verses: 5\n!!!Norm: X\n!! Hm\n"
    expected = {"Form": "song", "Encoder": "A; B", "Verses": "5", "Norm (file)": "X"}
    assert values("a.krn", f"{records}**kern\n4c\n*-\n") == expected
    abc = "X:7\nT:T\nO:Cork\nN:Slowly\nK:C\nC4|]\nW:La la"
    assert values("a.abc", abc) == {"Number": "7", "Origin": "Cork", "Note": "Slowly"}
