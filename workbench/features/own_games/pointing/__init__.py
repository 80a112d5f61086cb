"""Sets up a Godot project with no code.

Godot says what the project holds (`surveys`), from which come `guesses` and the `numbers` to tune.
The user's `choices` are held against the survey (`checks`), and written into game.toml (`files`).
"""
