"""One module for each command. Each defines `command`, and imports what it needs only when it runs."""
