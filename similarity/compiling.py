"""`compiled`: Numba's `njit` with a cache on disk, for every kernel that Python calls."""

from collections.abc import Callable
from pathlib import Path
from typing import Any
from zlib import crc32

from numba import njit
from numba.core.caching import FunctionCache
from numba.core.runtime import rtsys

# Kernels have these compiled into them, and Numba notices a change only in a kernel's own file.
_SHARED = "vectors.py", "alignment/recurrence.py"
_CHECKSUM = crc32(b"".join((Path(__file__).parent / name).read_bytes() for name in _SHARED))


class _Cache(FunctionCache):
    def load_overload(self, sig: Any, target_context: Any) -> Any:
        """Numba would first import its whole compiler and SciPy's linear algebra, and then use neither."""
        rtsys.initialize(target_context)
        with self._guard_against_spurious_io_errors():
            return self._load_overload(sig, target_context)

    def _index_key(self, sig: Any, codegen: Any) -> Any:
        return *super()._index_key(sig, codegen), _CHECKSUM


def compiled(**options: Any) -> Callable[[Callable[..., Any]], Any]:
    """For a function of numbers and arrays, without linear algebra. Other threads go on while it runs."""

    def decorate(function: Callable[..., Any]) -> Any:
        kernel: Any = njit(nogil=True, **options)(function)
        kernel._cache = _Cache(function)
        return kernel

    return decorate
