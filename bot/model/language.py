"""A language goes by its catalogue's name, such as "ro" or "pt_BR"."""

ENGLISH = "en"
AUTO = "auto"
"""As a setting: each lobby takes the language of whoever opened it."""
