"""The plots that a game can ask for."""
