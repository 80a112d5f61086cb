"""Shows matches: a clock supplies the scenes and a view paints them. It knows no game."""
