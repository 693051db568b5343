from annotations.models.comparisons import Assignment, Comparison, PairSource, Purpose, Review
from annotations.models.consensus import Consensus
from annotations.models.exclusions import Exclusion
from annotations.models.hiding import AnswerLayer, HiddenWork
from annotations.models.imported_notes import ImportedNotes
from annotations.models.motifs import ImportedMotif, Motif
from annotations.models.participants import JoiningRate, OutsideId, Participant, RoundLink
from annotations.models.publications import Publication
from annotations.models.ratings import Change, Description, Rating, Receipt
from annotations.models.recordings import RoundRecording
from annotations.models.rounds import Round, RoundChange
