"""Tunekin with the real programs that its users have: TeX, LibreOffice, a mail server and nginx."""
