import numpy as np
import pytest
from numba import njit

from similarity import vectors
from similarity.vectors import LANES, byte_products, load, store


@pytest.mark.parametrize("avx2", {vectors._AVX2, False})
def test_byte_products_are_the_same_with_and_without_the_x86_instruction(avx2, monkeypatch):
    monkeypatch.setattr(vectors, "_AVX2", avx2)
    signed = np.linspace(-88, 88, 2 * LANES).astype(np.int8)
    unsigned, found = np.resize(np.uint8([176, 176, 0, 131, 7]), 2 * LANES), np.empty(LANES, np.int16)
    multiply = njit(lambda a, b, out: store(out, 0, byte_products(load(a, 0), load(b, 0))))
    multiply(signed.view(np.int16), unsigned.view(np.int16), found)
    assert found.tolist() == (signed.astype(int) * unsigned).reshape(-1, 2).sum(1).tolist()
