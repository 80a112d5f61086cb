"""Starts, adds and checks the user's own games."""

COMMANDS = {
    "show": "Watch a match in your own program.",
    "new-game": "Start a game of your own.",
    "check-game": "Find mistakes in a game.",
    "add-game": "Know your own game by name.",
    "remove-game": "Forget a game that was added.",
}
