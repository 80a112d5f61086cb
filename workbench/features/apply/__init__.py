"""Writes tuned values into a Godot project's own files, and takes them out again."""

COMMANDS = {
    "apply": "Write a preset's values into the game's own files.",
}
