"""What a reader had to guess or leave out. It goes into the metadata, and from there into import reports."""

from dataclasses import dataclass, field

from corpus.notation.verses import MAX_VERSES
from groundwork.wording import with_and

VERSES = f"the verses after the first {MAX_VERSES}"
CHORD_SYMBOLS = "chord symbols"
DIRECTIONS = "words above or below the staff"
DYNAMICS = "dynamics"
CUT_OFF = "The music stops in the middle of a bar, with no barline. The file may be cut short."


@dataclass
class Remarks:
    sentences: list[str] = field(default_factory=list)
    left_out: set[str] = field(default_factory=set)
    microtones: set[str] = field(default_factory=set)  # the letters that have one other than a quarter tone

    def metadata(self) -> list[tuple[str, str]]:
        sentences = list(dict.fromkeys(self.sentences))[:10]
        if self.microtones:
            sentences.append(
                f"The microtones on {with_and(sorted(self.microtones))} are rounded to quarter tones."
            )
        if self.left_out:
            sentences.append(f"Left out: {with_and(sorted(self.left_out))}.")
        return [("Remark", sentence) for sentence in sentences]
