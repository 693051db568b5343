from similarity.models.alignments import AlignmentCorrection
from similarity.models.derived import EncodedMelody, FeatureValues, MotifNotes, NeighbourList, WrittenNotes
from similarity.models.hybrids import SavedHybrid
from similarity.models.proposals import Kind, Proposal, Review
from similarity.models.queue import Decision, QueuePlace
