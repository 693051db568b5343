from collections.abc import Iterable

from annotations.recordings.choosing import MelodyRecording
from groundwork.tables.table import Table


def recordings_table(choices: Iterable[MelodyRecording]) -> Table:
    """`marks` are seconds: the start of each line that is rated, or of the whole, and then the end."""
    rows = [
        (choice.melody, one.name, one.sha256, " ".join(map(str, one.times)), "")
        if (one := choice.recording)
        else (choice.melody, "", "", "", choice.lack)
        for choice in choices
    ]
    return Table(("melody", "file", "sha256", "marks", "missing"), rows, "Recordings")
