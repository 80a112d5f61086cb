"""A person plays against the present sliders: in the arena, or in their own game's window."""

COMMANDS = {"live": "Play your own game, with values that change as it runs."}
