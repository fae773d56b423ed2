"""Tournaments, from the sign-up to the champion. Each change is one transaction."""
