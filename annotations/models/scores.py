from django.db import models

from annotations.models.rounds import Round


class RoundScores(models.Model):
    """Every measure's score for each passage of a closed round. A job can make them again at any time."""

    round = models.OneToOneField(Round, models.CASCADE, primary_key=True, related_name="+")
    definitions = models.CharField(max_length=32)  # a hash of the measures' code
    passages = models.BinaryField()  # their keys in order, as 64-bit integers
    scores = models.BinaryField()  # 64-bit reals: a row for each measure, and a column for each passage

    def __str__(self) -> str:
        return f"Scores of round {self.round_id}"
