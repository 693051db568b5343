"""What a multiple alignment shows: stability, a consensus and a tree, as drawings, tables and files."""
