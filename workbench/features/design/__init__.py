"""Checks a design, and searches for parameters that meet it."""
