import pytest
from hypothesis import given
from hypothesis import strategies as st

from corpus.domain.search import duplicates_of, search_melodies, search_norms, with_duplicates
from corpus.domain.words import fold
from corpus.models import MelodyRecord, Norm
from tests.corpus.collection import SONG, bring, record
from tests.factories import kern


def test_melodies_are_found_by_title_lyrics_id_and_metadata(db):
    bring({"NLB070321_01.krn": SONG, "other.krn": kern(title="Große Łąka")})

    def found(query):
        return [each.pk for each in search_melodies(MelodyRecord.objects.order_by("pk"), query)]

    for query in "een BOERINNETJE", "lieveke", "“lieveke waar”", "gij schoon", "70321", "fryslan", "rinnet":
        assert found(query) == ["NLB070321_01"], query
    assert found("grosse laka") == found("GROẞE") == ["other"]
    assert found('"gij schoon"') == found("lieveke grosse") == found("o_her") == []
    assert len(found(" ")) == len(found("%\0")) == 2


def test_norms_are_found_whatever_the_case_and_accents(db):
    Norm.objects.bulk_create([Norm(name="Frère Jacques"), Norm(name="Frankrijk")])
    assert [norm.name for norm in search_norms(Norm.objects.all(), "jacq FRERE")] == ["Frère Jacques"]


def test_duplicates_are_found_in_any_key(db):
    abc = "X:1\nM:2/4\nL:1/4\nK:D\n{}\n".format
    bring({"c.krn": SONG, "d.abc": abc("DE|FG|AB|A2|"), "near.abc": abc("DE|FG|AB|B2|")})
    assert [each.pk for each in duplicates_of(record("c"))] == ["d"]
    assert [each.pk for each in with_duplicates(MelodyRecord.objects.all())] == ["c", "d"]


@given(st.text(st.characters(max_codepoint=0x52F)))
def test_folding_ignores_case(text):
    assert fold(text.upper()) == fold(text.lower()) == fold(fold(text))


@pytest.mark.parametrize(("text", "folded"), [("He’s", "he s"), ("Ёлка", "елка"), ("茉莉花", "茉莉花")])
def test_folding_keeps_other_scripts(text, folded):
    assert fold(text) == folded
