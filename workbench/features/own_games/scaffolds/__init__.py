"""What `new-game` writes: a template as a new folder, or its parts in an engine's project."""
