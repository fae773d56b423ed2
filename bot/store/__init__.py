"""SQLite or PostgreSQL. All SQL is here, one module for each kind of record."""
