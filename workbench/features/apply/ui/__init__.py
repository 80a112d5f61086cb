"""The dialog that applies values, and the ways to it."""
