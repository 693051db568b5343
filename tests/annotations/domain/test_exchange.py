import pytest
from django.contrib.auth.models import User
from django.core.exceptions import PermissionDenied
from django.db import transaction

from annotations.domain import exchange
from annotations.domain.exchange_import import import_ratings
from annotations.domain.results import load_ratings
from annotations.models import Assignment, Description, Rating, Round
from annotations.scheme import ALL_SIX, VOLK_2008
from annotations.statistics.file import read_ratings
from annotations.statistics.tables import TABLES
from corpus.errors import Refused
from corpus.roles import RATER, RESEARCHER
from corpus.tabular.writing import to_csv, to_xlsx
from tests.annotations.statistics.constructed import HEADER
from tests.factories import make_norm, make_person, make_round, rate_round

EXPORTS = exchange.ratings_table, exchange.descriptions_table, exchange.comments_table
ROW = "R,Star,Star-0,Star-1,rhythm,1,1,Rater 1,0,yes\n"


@pytest.fixture
def norm(db):
    return make_norm(forms=("AB", "aB", "Ab", "ABB"))


def hold_study(norm):
    """Two closed rounds with a comment, a description, a line with no counterpart and unsubmitted work."""
    raters = [make_person(name, RATER) for name in ("Rater é", "=Rater 2", "Rater 1")]
    for name, scheme in (("Stage 2", VOLK_2008), ("A later stage", ALL_SIX)):
        round_ = make_round([norm], raters, scheme, name)
        rate_round(
            round_,
            lambda work, dimension, line: [0, 1, 2, 2, "NA"][(work.pk + len(dimension)) % 5],
            close=False,
        )
        first, second, *_ = Assignment.objects.filter(comparison__round=round_).order_by("pk")
        Assignment.objects.filter(pk=first.pk).update(submitted_at=None, comment='-A "slow",\nsad one')
        second.ratings.filter(variant_line=2).update(shelved=True)
        Rating.objects.create(assignment=second, dimension="rhythm", variant_line=2, value="NA")
        Description.objects.create(
            round=round_, rater=raters[0], version=norm.reference.current, form="AA'", mode="dorian"
        )
        round_.status = Round.Status.CLOSED
        round_.save()


def everything():
    return [to_csv(table(load_ratings())) for table in TABLES.values()] + [
        to_csv(export()) for export in EXPORTS
    ]


@pytest.mark.parametrize("write", [to_csv, to_xlsx])
def test_export_then_import_into_a_new_site_gives_the_same_tables(norm, curator, write):
    with transaction.atomic():
        hold_study(norm)
        before, files = everything(), [write(export()) for export in EXPORTS]
        transaction.set_rollback(True)
    assert not Rating.objects.exists()
    rounds, _ = import_ratings(*files, by=curator)
    assert everything() == before
    assert all(part in b"".join(before[-3:]) for part in (b"dorian", b"sad one", b",no,", b"rhythm,,2,"))
    assert [(r.status, r.scheme, r.norms.get()) for r in rounds] == [
        ("closed", VOLK_2008, norm),
        ("closed", ALL_SIX, norm),
    ]
    assert [(p.is_active, p.has_usable_password()) for p in rounds[0].raters.all()] == [(False, False)] * 3
    assert Assignment.objects.filter(pairing=[1, None]).count() == 2


def test_the_site_and_its_exported_file_give_the_same_tables(norm):
    hold_study(norm)
    from_file = read_ratings(to_csv(exchange.ratings_table())).ratings
    assert [table(from_file) for table in TABLES.values()] == [
        table(load_ratings()) for table in TABLES.values()
    ]


def test_deactivating_a_rater_changes_no_table_and_renaming_shows_at_once(norm):
    hold_study(norm)
    before = everything()
    User.objects.update(is_active=False)
    assert everything() == before
    User.objects.filter(username="Rater 1").update(username="Rater 9")
    assert "Rater 9" in load_ratings().raters


def test_pseudonyms_replace_every_name_and_the_order_of_names(norm):
    hold_study(norm)
    names = {"=Rater 2": "P3", "Rater 1": "P2", "Rater é": "P1"}
    assert not any(b"Rater" in to_csv(export(None, names)) for export in EXPORTS)
    assert [row[7] for row in exchange.ratings_table(None, names).rows][:3] == ["P1", "P2", "P3"]


def test_an_open_round_gives_nothing_even_if_asked_for(norm):
    raters = [make_person(name, RATER) for name in "AB"]
    round_ = rate_round(
        make_round([norm], raters), lambda work, *_: 2 * (work.rater == raters[0]), close=False
    )
    Assignment.objects.update(comment="Secret")
    Description.objects.create(round=round_, rater=raters[0], version=norm.reference.current, form="AB")
    assert [list(export([round_]).rows) for export in EXPORTS] == [[], [], []]
    assert len(load_ratings([round_])) == 0
    Round.objects.update(status=Round.Status.CLOSED)
    assert all(list(export([round_]).rows) for export in EXPORTS)


@pytest.mark.parametrize(
    ("rows", "cause"),
    [
        ("", "no ratings"),
        (ROW + ROW.replace("Star-1", "Moon"), "no melody Moon"),
        (ROW + ROW.replace(",1,1,", ",3,2,"), "Row 3 rates line 3 of Star-0, which has 2"),
        (
            ROW + ROW.replace("rhythm,1", "contour,2"),
            "Rows 2 and 3: Rater 1 pairs line 1 of Star-1 in two ways",
        ),
        (ROW + ROW.replace("rhythm", "mode").replace("yes", "no"), "Rows 2 and 3 differ on whether"),
        (ROW + ROW.replace("R,", "Taken,"), "already a round named “Taken”"),
        (ROW + ROW.replace("Rater 1", "x" * 151), "at most 150"),
    ],
)
def test_a_refused_import_stores_nothing(norm, curator, rows, cause):
    Round.objects.create(name="Taken", per_line=[], whole=["mode"])
    with pytest.raises(Refused, match=cause):
        import_ratings((HEADER + rows).encode(), by=curator)
    assert (Round.objects.count(), User.objects.count(), Rating.objects.count()) == (1, 1, 0)


def test_ratings_of_other_music_are_refused(norm, curator):
    with pytest.raises(Refused, match="Star-1 was rated in a version that is not here"):
        import_ratings((HEADER.replace("submitted", "variant_version") + ROW).encode(), by=curator)


def test_a_wrong_companion_is_refused(norm, curator):
    with pytest.raises(Refused, match="form letters and modes:\nRow 2: mode is “blues”"):
        import_ratings(
            (HEADER + ROW).encode(), b"round,melody,rater,form,mode\nR,Star-0,A,AB,blues", by=curator
        )


def test_a_known_rater_keeps_their_account_and_only_curators_import(norm, curator):
    rater = make_person("Rater 1", RATER, RESEARCHER)
    with pytest.raises(PermissionDenied):
        import_ratings((HEADER + ROW).encode(), by=rater)
    assert "theirs: Rater 1" in import_ratings((HEADER + ROW).encode(), by=curator).remarks[1]
    assert (
        Rating.objects.filter(assignment__rater=rater, assignment__rater__is_active=True).get().value == "0"
    )


def test_a_known_rater_in_another_letter_case_gets_no_second_account(norm, curator):
    make_person("rater 1", RATER)
    with pytest.raises(Refused, match="“Rater 1” and “rater 1” differ only in letter case"):
        import_ratings((HEADER + ROW).encode(), by=curator)
    assert User.objects.count() == 2
