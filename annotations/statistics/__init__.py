"""Agreement and distributions of ratings, after Volk et al. 2008, section 3. Needs no database."""
