"""Lobbies and tables as use cases: who may act, and what follows. No Discord."""
