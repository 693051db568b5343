"""A publication holds no date and nothing of the site, so the same data gives the same bytes."""

from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import replace
from functools import partial
from operator import itemgetter
from typing import IO
from zipfile import ZIP_DEFLATED, ZipFile, ZipInfo

from django.contrib.auth.models import User
from django.db.models import Q

from annotations.discussion.consensus import consensus_table
from annotations.exchange.designs import designs_table, schemes_table
from annotations.exchange.exporting import (
    Names,
    answers_table,
    comments_table,
    descriptions_table,
    left_out_table,
    ratings_table,
)
from annotations.models import Assignment, Description, Round
from annotations.motifs.exporting import links_table, rated_motifs_table
from annotations.publication import dictionary
from annotations.publication.designs import design_paragraphs, follows_report
from annotations.publication.melodies import labels_table, melody_files, versions_table
from annotations.publication.pseudonyms import choose_pseudonyms
from annotations.results.blocks import PAGES
from annotations.results.selection import load_ratings
from annotations.scale import Scale
from annotations.statistics.companions import CONSENSUS_COLUMNS
from annotations.statistics.pooling import pooling_notes
from annotations.statistics.ratings import Ratings
from annotations.statistics.tables import TABLES
from corpus.collections.credits import collections_of, collections_table
from groundwork.credits import credits_for
from groundwork.errors import Refused
from groundwork.jobs import report_progress
from groundwork.tables.latex import latex_pieces
from groundwork.tables.table import Table
from groundwork.tables.writing import csv_pieces

NO_REASON = "The reason is not published."


def write_publication(
    file: IO[bytes],
    rounds: Iterable[Round],
    *,
    real_names: bool = False,
    comments: bool = False,
    questionnaire: bool = False,
) -> None:
    rounds = sorted(rounds, key=lambda round_: round_.pk)
    if not rounds or any(round_.status != Round.Status.CLOSED for round_ in rounds):
        raise Refused("Choose one or more closed rounds.")
    if left_out := [round_ for round_ in rounds if round_.set_aside or round_.withdrawn]:
        raise Refused(f"“{left_out[0]}” has been set aside or withdrawn, so it cannot be published.")
    melodies = list(melody_files(rounds))
    ids = {melody.melody for melody in melodies}
    hashes = {melody.rated_hash: melody.hash for melody in melodies}
    answers = partial(_answers, rounds, hashes=hashes, comments=comments, questionnaire=questionnaire)
    names = None if real_names else choose_pseudonyms(_raters(rounds), [*answers(None).values()])
    data = {
        "rounds": schemes_table(rounds),
        **_if_any({"design": designs_table(rounds)}),
        "labels": labels_table(rounds),
        "versions": versions_table(melodies),
        **_if_any({"collections": collections_table(collections_of(ids))}),
        **answers(names),
        "motifs": rated_motifs_table(rounds, names),
        # Who recorded a consensus, and when, stays on the site.
        "consensus": _only(
            consensus_table(rounds), (*CONSENSUS_COLUMNS, "note") if comments else CONSENSUS_COLUMNS
        ),
    }
    tables = {f"{name}.csv": table for name, table in data.items()}
    scales, notes, figures = {}, [], dict[str, Iterable[bytes]]()
    for folder, ratings in _by_scale(rounds, names):
        results, charts = _results(ratings)
        for name, table in results.items():
            path = f"tables/{folder}{name}"
            tables[f"{path}.csv"], scales[f"{path}.csv"] = table, ratings.scale
            figures[f"{path}.tex"] = latex_pieces(table)
        figures |= {f"charts/{folder}{name}.svg": [svg.encode()] for name, svg in charts.items()}
        where = f"In tables/{folder} and charts/{folder}, apart from those named rounds"
        notes += [f"{where}: {note}" for note in pooling_notes(ratings)]
    as_in_report = all(map(follows_report, rounds))
    tables["dictionary.csv"] = dictionary.dictionary_table(tables, scales, as_in_report=as_in_report)
    readme = dictionary.readme(
        tables,
        melodies,
        [*credits_for(ids), *notes],
        design_paragraphs(rounds, _left_out(rounds, names, comments)),
        real_names=real_names,
        as_in_report=as_in_report,
    )
    members = {
        "README.txt": [readme.encode()],
        **{path: csv_pieces(table) for path, table in tables.items()},
        **figures,
        **{melody.path: [melody.content] for melody in melodies},
    }
    _zip(file, members)


def _by_scale(rounds: Sequence[Round], names: Names) -> Iterator[tuple[str, Ratings]]:
    """The ratings on each scale, with the folder that keeps their results apart if there are several."""
    alike: dict[Scale, list[Round]] = {}
    for round_ in rounds:
        alike.setdefault(round_.scale, []).append(round_)
    for scale, own in alike.items():
        ratings = load_ratings(own)
        folder = f"scale-{str(scale).replace('..', '-to-')}/" if len(alike) > 1 else ""
        yield folder, ratings.renamed(names) if names else ratings


def _raters(rounds: Sequence[Round]) -> list[str]:
    took_part = Q(pk__in=Assignment.objects.filter(comparison__round__in=rounds).values("rater"))
    took_part |= Q(pk__in=Description.objects.filter(round__in=rounds).values("rater"))
    took_part |= Q(participant__round__in=rounds) | Q(pk__in=User.objects.filter(rounds__in=rounds))
    return list(User.objects.filter(took_part).values_list("username", flat=True))


def _answers(
    rounds: Sequence[Round], names: Names, *, hashes: Mapping[str, str], comments: bool, questionnaire: bool
) -> dict[str, Table]:
    """The tables with a column `rater`."""
    tables = {
        "ratings": ratings_table(rounds, names),
        "forms-and-modes": descriptions_table(rounds, names),
        "motif-links": links_table(rounds, names),
        **({"comments": comments_table(rounds, names)} if comments else {}),
        **_if_any({"left-out": _left_out(rounds, names, comments)}),
        **_if_any(
            {"questionnaire": answers_table(rounds, names, free_text=comments)} if questionnaire else {}
        ),
    }
    return {name: _with_hashes(table, hashes) for name, table in tables.items()}


def _left_out(rounds: Sequence[Round], names: Names, comments: bool) -> Table:
    """A reason is about a person and may well name them, so it goes out only with the comments."""
    table = left_out_table(rounds, names)
    return table if comments else replace(table, rows=[(*row[:-1], NO_REASON) for row in table.rows])


def _if_any(tables: dict[str, Table]) -> dict[str, Table]:
    return {name: table for name, table in tables.items() if table.rows}


def _with_hashes(table: Table, hashes: Mapping[str, str]) -> Table:
    """Names each version by the hash that its file in the archive has."""
    if all(rated == published for rated, published in hashes.items()):
        return table
    is_hash = [column.endswith("version") for column in table.columns]
    rows = (
        [hashes[str(c)] if swap else c for swap, c in zip(is_hash, row, strict=True)] for row in table.rows
    )
    return replace(table, rows=rows)


def _only(table: Table, columns: Sequence[str]) -> Table:
    pick = itemgetter(*map(table.columns.index, columns))
    return replace(table, columns=columns, rows=list(map(pick, table.rows)))


def _results(ratings: Ratings) -> tuple[dict[str, Table], dict[str, str]]:
    """Every table and chart of the results pages, and the tables of `tunekin agreement`."""
    tables, charts = {}, {}
    for done, page in enumerate(PAGES.values()):
        report_progress(done, len(PAGES), "pages of results")
        for block in page(ratings, lambda *page, **filters: ""):
            tables[block.name], charts[block.name] = block.table, block.chart
    # The checks rest on times, which the ratings file of the report's design does not hold.
    others = [name for name in TABLES if name not in tables and name != "rater-checks"]
    return tables | {name: TABLES[name](ratings) for name in others}, charts


def _zip(file: IO[bytes], members: Mapping[str, Iterable[bytes]]) -> None:
    with ZipFile(file, "w") as archive:
        for path in sorted(members):
            member = ZipInfo(path)  # dated 1980
            member.create_system, member.external_attr = 3, 0o100644 << 16  # as from Unix, on any system
            member.compress_type = ZIP_DEFLATED
            with archive.open(member, "w") as content:
                content.writelines(members[path])
