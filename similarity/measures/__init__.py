"""Measures of melodic similarity. Importing this package lists them, and does not load Numba."""

from similarity.measures import aligned  # noqa: F401 (registers its measures)
from similarity.measures.registry import MEASURES, Measure, MeasureError, find_measure, measure
from similarity.measures.scorer import Scorer

__all__ = ["MEASURES", "Measure", "MeasureError", "Scorer", "find_measure", "measure"]
