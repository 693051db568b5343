from pathlib import Path

import pytest

from similarity.measures.version import measures_digest


@pytest.mark.parametrize("changed", ["simile.py", "weights.json", "rhythm.py"])
def test_stored_scores_lapse_when_anything_they_rest_on_changes(changed, monkeypatch):
    before, read = measures_digest(), Path.read_bytes
    assert measures_digest.__wrapped__() == before
    monkeypatch.setattr(Path, "read_bytes", lambda path: read(path) + b" " * (path.name == changed))
    assert measures_digest.__wrapped__() != before
