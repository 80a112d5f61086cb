"""The user's own games in the window: adding, reloading and checking them, and who plays them."""
