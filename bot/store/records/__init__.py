"""Finished games, and what they add up to: results, leaderboards, trophies and usage."""
