"""Plays A against B, and gives every metric."""

COMMANDS = {
    "list": "List the games, or what one game has.",
    "run": "Play A against B, and print every metric.",
}
LESS_USED_COMMANDS = {"compile": "Compile a game ahead of time."}
