from django.db import models


class Unrecovered(models.Model):
    """A melody that an earlier release stored, whose file has yet to be read for what that left out."""

    record = models.OneToOneField("MelodyRecord", models.CASCADE, primary_key=True, related_name="+")
