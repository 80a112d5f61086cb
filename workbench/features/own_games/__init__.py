"""Starts, adds and checks the user's own games."""
