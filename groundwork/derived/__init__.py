"""Data that is made from other data, and can always be made again. Declare it by where it is kept.

`derived`: in each process's memory. It is computed by whoever asks.
`stored`: in the database. A job computes it, and whoever asks before then gets `Waiting`.
`heavy`: in memory while it is small, and otherwise in the database too. A job computes it if it is slow.
`DerivedRows`: in a table of its own, for values that are read and written by the thousand.
"""

from groundwork.derived.heavy import heavy
from groundwork.derived.memory import derived
from groundwork.derived.rows import DerivedRows
from groundwork.derived.values import Waiting, stored
