from similarity.models.features import FeatureSummary, FeatureValues
from similarity.models.hybrids import SavedHybrid

__all__ = ["FeatureSummary", "FeatureValues", "SavedHybrid"]
