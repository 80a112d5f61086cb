"""Writes presets as files for game engines."""

COMMANDS = {
    "export": "Write presets as files for an engine.",
}
