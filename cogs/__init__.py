"""Slash commands and buttons: read the interaction, call a use case, deliver the outcome."""
