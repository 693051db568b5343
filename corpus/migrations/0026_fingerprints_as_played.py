from itertools import islice
from typing import Any

from django.db import migrations

from corpus.notation import storage
from corpus.notation.repeats import has_repeats


def renew_fingerprints(apps: Any, schema_editor: Any) -> None:
    """A tune with repeat signs becomes a duplicate of its written-out copy. Nothing else about it changes."""
    Version = apps.get_model("corpus", "MelodyVersion")
    changed = (
        (version, storage.fingerprint(melody))
        for version, music in Version.objects.values_list("pk", "music").iterator(1000)
        if has_repeats(melody := storage.decode(music))
    )
    schema_editor.execute("ALTER TABLE corpus_melodyversion DISABLE TRIGGER unchanging")
    while batch := list(islice(changed, 1000)):
        schema_editor.execute(
            "UPDATE corpus_melodyversion SET fingerprint = new.hash"
            " FROM unnest(%s::bigint[], %s::text[]) AS new (version, hash) WHERE id = new.version",
            [list(column) for column in zip(*batch, strict=True)],
        )
    schema_editor.execute("SET CONSTRAINTS ALL IMMEDIATE")
    schema_editor.execute("ALTER TABLE corpus_melodyversion ENABLE TRIGGER unchanging")


class Migration(migrations.Migration):
    dependencies = [("corpus", "0025_acceptances")]
    operations = [migrations.RunPython(renew_fingerprints, migrations.RunPython.noop)]
