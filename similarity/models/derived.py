from django.db import models

from corpus.models import MelodyVersion
from groundwork.models import DerivedRow


class FeatureValues(DerivedRow):
    """All features of one melody version, as `packed_features` gives them."""

    version = models.OneToOneField(MelodyVersion, models.CASCADE, primary_key=True, related_name="features")


class EncodedMelody(DerivedRow):
    """A melody version's notes in the form that the alignment reads."""

    version = models.OneToOneField(MelodyVersion, models.CASCADE, primary_key=True, related_name="+")


class WrittenNotes(DerivedRow):
    """A melody version's pitches and rhythm, note by note as written, for finding fragments."""

    version = models.OneToOneField(MelodyVersion, models.CASCADE, primary_key=True, related_name="+")


class NeighbourList(DerivedRow):
    """The versions in the collection that align best with this one, and their scores."""

    version = models.OneToOneField(MelodyVersion, models.CASCADE, primary_key=True, related_name="neighbours")


class MotifNotes(DerivedRow):
    """A melody version's notes in the form that the search for characteristic motifs reads."""

    version = models.OneToOneField(MelodyVersion, models.CASCADE, primary_key=True, related_name="+")
