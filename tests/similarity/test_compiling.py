import subprocess
import sys

import pytest

from similarity import compiling
from similarity.measures.warm_up import warm_up


def double(number):
    return 2 * number


def test_a_kernel_comes_from_the_cache_until_what_kernels_share_changes(monkeypatch, tmp_path):
    def was_loaded():
        kernel = compiling.compiled()(double)
        assert kernel(4) == 8
        return bool(kernel.stats.cache_hits)

    monkeypatch.setattr("numba.config.CACHE_DIR", str(tmp_path))
    assert [was_loaded(), was_loaded()] == [False, True]
    monkeypatch.setattr(compiling, "_CHECKSUM", compiling._CHECKSUM + 1)
    assert not was_loaded()


@pytest.mark.slow
def test_a_new_process_runs_the_kernels_without_setting_up_the_compiler():
    warm_up()
    code = f"import sys, {warm_up.__module__} as kernels; kernels.warm_up(); print(*sys.modules)"
    done = subprocess.run([sys.executable, "-c", code], capture_output=True, text=True, check=True)
    assert {"numba", "numba.np.arraymath"} & set(done.stdout.split()) == {"numba"}
