import pytest

from corpus.roles import CURATOR
from tests.factories import make_person
from tests.similarity.relatives.collection import make_collection


@pytest.fixture
def curator(db, client):
    person = make_person("Curator 1", CURATOR)
    client.force_login(person)
    return person


@pytest.fixture
def norms(curator):
    return make_collection()
