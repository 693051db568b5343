from corpus.models.engravings import Engraving as Engraving
from corpus.models.melodies import MelodyRecord as MelodyRecord
from corpus.models.melodies import MelodyVersion as MelodyVersion
from corpus.models.melodies import Norm as Norm
from corpus.models.melodies import SourceFile as SourceFile
