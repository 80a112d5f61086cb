"""Compiles a stepped game with the match loop, and plays it on threads."""
