"""Plays A against B, and gives every metric."""
