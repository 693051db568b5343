from unittest.mock import patch

from django.template import engines

from corpus.notation.typed import read_typed
from similarity.search.fragments import search_fragments, typed_fragments
from similarity.search.index_rows import WRITTEN
from tests.factories import make_melody
from tunekin.server.getting_ready import get_ready


def test_a_ready_process_has_its_templates_and_reads_only_the_notes_that_are_new(transactional_db):
    make_melody("star")
    [loader] = engines["django"].engine.template_loaders
    loader.reset()
    with patch("gc.freeze"), patch("gc.collect"), patch("tunekin.server.getting_ready.load_kernels"):
        get_ready()
    assert "annotations/rating/rate.html" in loader.get_template_cache
    added = make_melody("moon")
    with patch.object(WRITTEN, "read", wraps=WRITTEN.read) as read:
        hits = search_fragments(typed_fragments(read_typed("C C G G A A G")))
    assert [hit.record.pk for hit in hits] == ["star", "moon"]
    read.assert_called_once_with([added.current_id])
