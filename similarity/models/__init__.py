from similarity.models.features import FeatureSummary, FeatureValues

__all__ = ["FeatureSummary", "FeatureValues"]
