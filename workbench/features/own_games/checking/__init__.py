"""Checks that a game of any kind can be measured and tuned."""
