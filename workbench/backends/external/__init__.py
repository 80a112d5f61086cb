"""Plays the matches of Python functions and other programs, which are slow and can fail."""
