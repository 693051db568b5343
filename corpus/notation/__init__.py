"""The `Melody` type with its readers and writers. Needs neither Django nor a database."""
