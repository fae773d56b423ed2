"""Warbot: War, the card game, in Discord."""
