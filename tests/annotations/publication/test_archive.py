import csv
import io
from contextlib import contextmanager
from random import Random
from zipfile import ZipFile

import pytest
from django.core.files.base import ContentFile
from django.db import transaction
from lxml import etree, html

from annotations.discussion.consensus import record_consensus
from annotations.models import Round
from annotations.publication.archive import write_publication
from annotations.rating.answers import Item
from annotations.results.selection import load_ratings
from annotations.rounds.closed_rounds import rename_round
from corpus.importing.melodies import import_melodies
from corpus.importing.uploads import start_upload
from corpus.melodies.versions import set_lines
from corpus.models import MelodyRecord, MelodyVersion, Norm
from corpus.notation.sources import find_sources
from corpus.tabular.labels import Label
from groundwork.errors import Refused
from groundwork.roles import CURATOR, RATER, RESEARCHER
from tests.annotations.importing import import_files, said
from tests.annotations.marking import answer
from tests.factories import kern, make_melody, make_norm, make_person, make_round, rate_round

NAMES = ("account-x", "account-y", "account-z")


@contextmanager
def a_site():
    """What is stored inside is gone afterwards."""
    with transaction.atomic():
        yield
        transaction.set_rollback(True)


def study(names=NAMES, order=1):
    """Two rounds, with a line break moved between them. The nth name always gives the same answers."""
    curator, norm = make_person("account-curator", CURATOR), make_norm(forms=("AB", "aB", "Ab", "ab"))
    raters = [make_person(name, RATER) for name in names[::order]]
    rounds = []
    for name in ("First", "Second"):
        round_ = make_round([Norm.objects.get(pk=norm.pk)], raters, name=name)
        for rater in raters:
            n = names.index(rater.username)
            own = rater.assignments.get(comparison__round=round_, position=0)
            answer(own, "motif:a", f"0-{n} 1-3 opening")
            answer(own, "variant_form", "A" + "ABC"[n])
            answer(own, "comment", "As account-curator said")

        def value(own, *item):
            return Random(repr((names.index(own.rater.username), own.position, item))).randrange(3)

        rounds.append(rate_round(round_, value))
        if name == "First":
            set_lines(MelodyRecord.objects.get(pk="Star-1").current, [0, 5], by=curator)
    record_consensus(
        own.comparison, Item("contour"), "1", "account-curator agrees", seen=["", ""], by=curator
    )
    return rounds


def published(rounds, **choices):
    write_publication(file := io.BytesIO(), rounds, **choices)
    return file.getvalue()


def files_of(archive):
    with ZipFile(io.BytesIO(archive)) as opened:
        return {name: opened.read(name) for name in opened.namelist()}


def records(data):
    return list(csv.DictReader(io.StringIO(data.decode())))


def load(files, **run):
    return import_files(named={f"paper.zip/{path}": content for path, content in files.items()}, **run)


def test_by_default_nothing_depends_on_who_the_raters_are(db):
    with a_site():
        archive = published(study())
    assert published(study(("c", "a", "b"), order=-1)) == archive
    files = files_of(archive)
    assert [path for path, content in files.items() if b"account" in content] == []
    assert "comments.csv" not in files
    assert records(files["consensus.csv"])[0]["consensus"] == "1"
    forms = {row["rater"]: row["form"] for row in records(files["forms-and-modes.csv"])}
    lasts = {row["rater"]: int(row["reference_last"]) for row in records(files["motif-links.csv"])}
    assert forms == {f"Anonymous {n}": "A" + "ABC"[lasts[f"Anonymous {n}"]] for n in (1, 2, 3)}
    assert "Anonymous 3" in "".join(etree.fromstring(files["charts/raters.svg"]).itertext())


def test_a_new_site_imports_it_and_gives_the_same_tables(db):
    with a_site():
        files = files_of(published(study(), comments=True))
    assert "melodies-2/Star-1.krn" in files
    assert "only a curator adds melodies" in said(load(files, by=make_person("R", RESEARCHER)), "refused")
    preview = load(files, dry_run=True)
    assert (MelodyRecord.objects.count(), Round.objects.count()) == (0, 0)
    assert {row.file for row in preview} - {""} == {f"paper.zip/{path}" for path in files}
    assert load(files) == preview
    assert files_of(published(Round.objects.all(), comments=True)) == files
    assert {row.result for row in load(files)} == {"unchanged", "read", "skipped"}


def test_an_archive_that_is_sent_as_melodies_is_imported_whole(curator, client, run_jobs):
    with a_site():
        archive = published([rate_round(make_round([make_norm()], [make_person("x", RATER)]))])
    upload = start_upload([ContentFile(archive, "paper.zip")], by=curator)
    run_jobs()
    assert (Round.objects.get().norms.get().reference_id, len(load_ratings())) == ("Star-0", 16)
    report = html.fromstring(client.get(upload.get_absolute_url()).content)
    # Undo would take back the melodies, and leave the round.
    assert report.xpath("//*[contains(@class, 'success')]//*[self::a or self::button]/text()") == [
        "See the results",
        "rename or withdraw a round",
    ]


def test_two_archives_keep_their_raters_and_their_versions_of_a_melody_apart(db):
    def archive(forms):
        with a_site():
            round_ = make_round([make_norm(forms=forms)], [make_person("x", RATER)], name="Stage 1")
            return files_of(published([rate_round(round_)]))

    first, second = archive(("AB", "aB")), archive(("AB", "CD"))
    load(first)
    shown = MelodyRecord.objects.get(pk="Star-1").current
    assert "give it another name" in said(load(second), "conflict")
    assert MelodyVersion.objects.count() == 2
    rename_round(Round.objects.get(), "Theirs", by=make_person("Curator", CURATOR))
    assert "another version of it" in said(load(second, options=["same_people"]), "warning")
    ratings = load_ratings()
    assert ratings.raters == ["Anonymous 1", "Anonymous 1 (Stage 1)"]
    assert len({compared.variant_version for compared in ratings.comparisons}) == 2
    assert MelodyRecord.objects.get(pk="Star-1").current == shown


def test_a_melody_that_no_format_spells_exactly_still_imports_with_its_ratings(db, tmp_path):
    # The second has a slur that ends without having begun.
    tunes = enumerate(["CDEF|G4|\nGFED|C4|]", "(CD)E)F|G4|\nGFED|C4|]"], 1)
    (tmp_path / "book.abc").write_text(
        "".join(f"X:{n}\nM:4/4\nL:1/4\nK:Ddor\n{music}\n\n" for n, music in tunes)
    )
    with a_site():
        import_melodies(
            list(find_sources([tmp_path])), {"book-1": Label("N", True), "book-2": Label("N")}, by=None
        )
        round_ = rate_round(make_round([Norm.objects.get()], [make_person("x", RATER)]))
        files = files_of(published([round_]))
        rated = MelodyRecord.objects.get(pk="book-2").current.digest
    assert rated.encode() not in files["ratings.csv"]
    load(files)
    assert files_of(published(Round.objects.all()))["ratings.csv"] == files["ratings.csv"]


def test_the_dictionary_and_readme_explain_every_column_and_file(db):
    files = files_of(published(study(), real_names=True, comments=True))
    tables = {path: content for path, content in files.items() if path.endswith(".csv")}
    columns = {
        (path, column) for path, data in tables.items() for column in data.decode().split("\n")[0].split(",")
    }
    assert {
        (row["file"], row["column"]) for row in records(files["dictionary.csv"]) if row["meaning"]
    } == columns
    assert all(f"\n{path}\n    " in files["README.txt"].decode() for path in tables)
    assert all(path.replace(".csv", ".tex") in files for path in tables if path.startswith("tables/"))
    assert {row["rater"] for row in records(files["comments.csv"])} == set(NAMES)
    assert records(files["consensus.csv"])[0]["note"] == "account-curator agrees"


def test_an_open_round_is_refused_and_an_unrated_one_is_not(db):
    round_ = make_round([make_norm()], [make_person("x", RATER)])
    with pytest.raises(Refused, match="closed rounds"):
        published([round_])
    assert records(files_of(published([rate_round(round_, lambda *item: None)]))["ratings.csv"]) == []


def test_a_melody_keeps_the_credit_lines_of_its_file(db):
    credit = "!! Published by the Institute for Constructed Tunes"
    norm = make_norm(forms=("AB",))
    whole, relined = (make_melody(name, f"{credit}\n{kern('aB')}", norm) for name in ("whole", "relined"))
    set_lines(relined.current, [0, 5], by=make_person("Curator", CURATOR))
    files = files_of(published([rate_round(make_round([norm], [make_person("x", RATER)]))]))
    assert files["melodies/whole.krn"] == bytes(whole.current.source.content)
    assert credit in files["melodies/relined.krn"].decode()


def test_each_tab_downloads_the_archive_that_it_describes_and_keeps_its_choices(researcher, client, run_jobs):
    raters, norm = [make_person("account-x", RATER)], make_norm()
    first, second, aside = (
        rate_round(make_round([norm], raters, name=name)) for name in ("1st", "2nd", "3rd")
    )
    Round.objects.filter(pk=aside.pk).update(set_aside=True)
    url = "/results/publication/"

    def tab(address):
        page = html.fromstring(client.get(address).content)
        return page.xpath("//*[@role='status']//a/@href"), page.xpath("//input[@checked]/../text()")

    assert tab(url) == ([], ["\n 2nd"])
    assert "set aside or withdrawn" in client.post(url, {"rounds": [aside.pk]}).text
    hidden = client.post(url, {"rounds": [first.pk]}).url
    assert client.post(url, {"rounds": [first.pk]}).url == hidden
    client.post(url, {"rounds": [first.pk, second.pk], "real_names": "on"})
    run_jobs()

    (link,), ticked = tab(hidden)
    assert ticked == ["\n 1st"]
    response = client.get(link)
    assert response["Content-Disposition"].endswith('-pseudonyms.zip"')
    assert not any(
        b"account" in content or b"2nd" in content for content in files_of(response.getvalue()).values()
    )
    assert "-real-names.zip" in client.get(hidden).text
    client.force_login(make_person("Another", RESEARCHER))
    assert "That archive is not here" in client.get(link, follow=True).text
