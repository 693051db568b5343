"""The database: Tunekin's own PostgreSQL, migrations and backups."""
