from testbed import job_cases


def test_every_kind_of_job_has_a_case_in_which_it_is_killed(monkeypatch):
    assert job_cases.kinds_without_a_case() == []
    monkeypatch.delitem(job_cases.CASES, "make_download")
    monkeypatch.delitem(job_cases.CASES, "import_upload: pairs")
    assert job_cases.kinds_without_a_case() == ["import_upload: pairs", "make_download"]
