from corpus.models.engravings import Engraving
from corpus.models.jobs import Job
from corpus.models.melodies import MelodyRecord, MelodyText, MelodyVersion, Norm, SourceFile
from corpus.models.stamps import CollectionStamp
from corpus.models.uploads import Upload, UploadOutcome, UploadPart

__all__ = [
    "CollectionStamp",
    "Engraving",
    "Job",
    "MelodyRecord",
    "MelodyText",
    "MelodyVersion",
    "Norm",
    "SourceFile",
    "Upload",
    "UploadOutcome",
    "UploadPart",
]
