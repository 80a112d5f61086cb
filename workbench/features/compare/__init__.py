"""Plays many presets against each other, rates them, and says which differences are real."""

COMMANDS = {
    "compare": "Rate presets against each other.",
}
