import pytest

from corpus.roles import CURATOR
from tests.factories import make_person


@pytest.fixture
def curator(db, client):
    person = make_person("Curator 1", CURATOR)
    client.force_login(person)
    return person
