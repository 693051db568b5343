"""The collections of a publication's melodies, on their way into another site."""

from collections import defaultdict
from collections.abc import Iterator, Mapping

from annotations.exchange.files import refusing_file
from corpus.collections.credits import TABLE_COLUMNS
from corpus.collections.operations import collection_named, create_collection, put_in_collection
from corpus.importing.kinds import Run
from corpus.importing.labels_files import MAX_TABLE_BYTES
from corpus.importing.outcomes import Outcome, Result
from corpus.melodies.storing import changing_collection
from corpus.notation.sources import Source
from groundwork.tables.reading import read_rows


def load_collections(table: Source, added: Mapping[str, str], run: Run) -> Iterator[Outcome]:
    """`added` has the collection's name for each new melody. One that the site has keeps its own words."""
    members = defaultdict(list)
    for melody, name in added.items():
        members[name].append(melody)
    with refusing_file(table.name):
        rows = [cells for _, cells in read_rows(table.data(MAX_TABLE_BYTES), TABLE_COLUMNS)]
    for name, *texts in rows:
        if not (name and members[name]):
            continue
        about = dict(zip(TABLE_COLUMNS[1:], texts, strict=True))
        with changing_collection(run.by, run.entry):
            own = collection_named(name) or create_collection({"name": name, **about}, by=run.by)[0]
            put_in_collection(members[name], own, by=run.by)
        for column, text in about.items():
            if text and text != getattr(own, column):
                detail = f"The site keeps its own {column} for “{own}”. The archive has: {text}"
                yield Outcome(Result.WARNING, "", table.name, detail)
    yield Outcome(Result.READ, "", table.name, "It gives collections to new melodies only.")
