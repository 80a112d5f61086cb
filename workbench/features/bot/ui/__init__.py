"""The bot in the window."""
