"""The compiled inner loops of the comparisons. Importing one of these modules loads Numba.

A collection's sequences lie end to end in one array, and sequence `i` is `starts[i]:starts[i + 1]`. Each
kernel scores a list of pairs, and sets a query up once for a run of pairs that share it. Indexes are
unsigned where that spares Numba its check for negative ones, which would keep a loop from being vectorised.
"""
