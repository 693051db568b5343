"""Every page, API route, export and command, timed on a site of the usual size and on one ten times that."""
