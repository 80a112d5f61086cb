"""`.replay` files. docs/replays.md has the format."""
