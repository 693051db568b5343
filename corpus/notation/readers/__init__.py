"""One module for each file format. `corpus.notation.reading` chooses among them."""
