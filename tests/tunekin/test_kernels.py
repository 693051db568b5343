import numba
import pytest
from django.contrib.auth.models import AnonymousUser

from tunekin.server.kernels import NotCompiled, NotCompiledMiddleware, compiling_refused


def test_compiling_is_refused_but_compiled_code_runs():
    double = numba.njit(lambda number: 2 * number)
    with compiling_refused(), pytest.raises(NotCompiled):
        double(1)
    assert double(2) == 4
    with compiling_refused():
        assert double(3) == 6


def test_a_page_that_needs_a_kernel_reloads_itself(rf):
    request = rf.get("/search/")
    request.user = AnonymousUser()
    response = NotCompiledMiddleware(lambda request: None).process_exception(request, NotCompiled())
    assert (response.status_code, response["Refresh"]) == (503, "5")
    assert "opens by itself" in response.text
