"""Settings for a command's own short process."""

import atexit
import gc


def collect_garbage_seldom() -> None:
    """Searching the objects of NumPy and Numba, as they load and at exit, outlasts a small job."""
    gc.set_threshold(50_000)
    atexit.register(gc.freeze)
