"""SQLite. All SQL is here, one module for each kind of record."""
