from corpus.models.acceptances import Acceptance
from corpus.models.attachments import Attachment, MediaCopy, MediaFile
from corpus.models.collections import MelodyCollection
from corpus.models.derived import CollectionStamp, Engraving
from corpus.models.fields import Field, FieldValue
from corpus.models.history import HistoryEntry, HistoryStep
from corpus.models.melodies import BY_ID, MelodyRecord, MelodyText, MelodyVersion, Norm, SourceFile
from corpus.models.recovery import Unrecovered
from corpus.models.uploads import Upload, UploadOutcome
