from pathlib import Path
from zlib import crc32

import numpy as np
import pytest
from numba import njit

from similarity import vectors
from similarity.alignment import recurrence
from similarity.vectors import LANES, byte_products, load, store


def test_a_change_to_what_kernels_share_changes_every_kernel_so_that_numba_compiles_it_again():
    shared = [Path(module.__file__) for module in (vectors, recurrence)]
    checksum = f"{crc32(''.join(path.read_text('utf-8') for path in shared).encode()):08x}"
    sources = {file: file.read_text("utf-8") for file in shared[0].parent.rglob("*.py") if file not in shared}
    kernels = [
        file for file, text in sources.items() if "similarity.vectors" in text and "cache=True" in text
    ]
    assert kernels
    for kernel in kernels:
        assert f"the checksum {checksum}" in sources[kernel], f"Put the checksum {checksum} in {kernel}."


@pytest.mark.parametrize("avx2", {vectors._AVX2, False})
def test_byte_products_are_the_same_with_and_without_the_x86_instruction(avx2, monkeypatch):
    monkeypatch.setattr(vectors, "_AVX2", avx2)
    signed = np.linspace(-88, 88, 2 * LANES).astype(np.int8)
    unsigned, found = np.resize(np.uint8([176, 176, 0, 131, 7]), 2 * LANES), np.empty(LANES, np.int16)
    multiply = njit(lambda a, b, out: store(out, 0, byte_products(load(a, 0), load(b, 0))))
    multiply(signed.view(np.int16), unsigned.view(np.int16), found)
    assert found.tolist() == (signed.astype(int) * unsigned).reshape(-1, 2).sum(1).tolist()
