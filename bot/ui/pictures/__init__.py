"""The pictures of the table and of a whole game, drawn with Pillow."""
