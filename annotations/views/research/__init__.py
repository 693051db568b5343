"""The researcher's pages, which set the measures' scores beside the ratings of closed rounds."""
