import logging

import pytest
from django.db import OperationalError, connection

from corpus.roles import RATER
from tests.factories import make_person


def answer_to(client, path, error):
    def fail(*_):
        raise error

    client.force_login(make_person("Rater 1", RATER))
    client.raise_request_exception = False
    with connection.execute_wrapper(fail):
        return client.get(path)


@pytest.mark.parametrize(("path", "text"), [("/api/assignments/", "database"), ("/rate/", "saved is safe")])
def test_without_its_database_the_site_asks_to_try_again_and_logs_one_line(db, client, caplog, path, text):
    response = answer_to(client, path, OperationalError("the server is starting up\nMore lines"))
    assert (response.status_code, response["Retry-After"]) == (503, "3")
    assert text in response.text
    [record] = caplog.records
    assert logging.Formatter().format(record).endswith(f"{path} (the server is starting up)")


def test_a_fault_of_ours_keeps_its_traceback(db, client, caplog):
    assert answer_to(client, "/rate/", ZeroDivisionError()).status_code == 500
    assert "Traceback" in caplog.text
