"""The site: settings, accounts, the command line, the embedded database and the server."""
