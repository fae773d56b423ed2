"""The `warbot` command in a terminal."""
