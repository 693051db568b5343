from importlib import import_module

import pytest
from django.apps import apps
from hypothesis import given
from hypothesis import strategies as st

from corpus.melodies import search
from corpus.melodies.search import duplicates_of, search_melodies, search_norms, with_duplicates
from corpus.melodies.words import fold
from corpus.models import BY_ID, MelodyRecord, MelodyText, Norm
from groundwork.tables.ordering import id_order
from tests.corpus.collection import SONG, bring, record
from tests.factories import kern, make_melody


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


@pytest.mark.parametrize("name", ["Don't go", "Don’t go", "Don´t go", "Dont go"])
def test_apostrophes_may_be_typed_in_any_way_or_left_out(db, name):
    make_melody("song", kern(title=name), Norm.objects.create(name=name))
    for query in "dont", "DON'T", "don’t", "don t":
        assert search_melodies(MelodyRecord.objects.all(), query).count() == 1, query
        assert search_norms(Norm.objects.all(), query).count() == 1, query


def test_melodies_stored_with_parted_words_are_found_after_the_upgrade(db):
    make_melody("song", kern(title="Don't"))
    MelodyText.objects.update(words="song don t")
    import_module("corpus.migrations.0010_words_without_apostrophes").renew_words(apps, None)
    assert search_melodies(MelodyRecord.objects.all(), "dont").count() == 1


def test_ids_are_listed_by_their_numbers(db):
    ids = [
        "1",
        "02",
        "2",
        "10",
        "a-9",
        "A-10",
        "a-10b",
        "a-100",
        "a9_2",
        "a9_10",
        "b" + "9" * 11,
        "b" + "1" * 12,
    ]
    for melody_id in reversed(ids):
        make_melody(melody_id)
    assert [each.pk for each in MelodyRecord.objects.order_by(*BY_ID)] == ids
    assert sorted(set(ids), key=id_order) == ids


def test_duplicates_are_found_in_any_key(db):
    abc = "X:1\nM:2/4\nL:1/4\nK:D\n{}\n".format
    bring({"c.krn": SONG, "d.abc": abc("DE|FG|AB|A2|"), "near.abc": abc("DE|FG|AB|B2|")})
    assert [each.pk for each in duplicates_of(record("c"))] == ["d"]
    assert [each.pk for each in with_duplicates(MelodyRecord.objects.all())] == ["c", "d"]


@given(st.text(st.characters(max_codepoint=0x52F)))
def test_folding_ignores_case(text):
    assert fold(text.upper()) == fold(text.lower()) == fold(fold(text))


@pytest.mark.parametrize(("text", "folded"), [("He’s", "hes"), ("Ёлка", "елка"), ("茉莉花", "茉莉花")])
def test_folding_keeps_other_scripts(text, folded):
    assert fold(text) == folded


def test_a_rare_pair_of_letters_is_found_wherever_it_stands(db, monkeypatch):
    titles = ["Zqa", "Azq", "Azq b", "Zq7", "Zq_", "Zqж", "Жя", "Qz", "Z q"]
    for number, title in enumerate(titles):
        make_melody(f"M{number}", kern(title=title))
    monkeypatch.setattr(search, "SAMPLE", 1)
    assert (search._is_rare("жя"), search._is_rare("zq")) == (True, False)
    monkeypatch.setattr(search, "_is_rare", lambda term: True)
    for word, found in ("zq", titles[:6]), ("жя", ["Жя"]):
        records = search.search_melodies(MelodyRecord.objects.order_by("pk"), word)
        assert [record.title for record in records] == found
