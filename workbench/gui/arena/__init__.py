"""The middle: paints scenes, and knows no game."""
