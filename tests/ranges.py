"""The built-in games, and their settings as `set` takes them."""

import workbench

GAMES = [game["name"] for game in workbench.list_games()]


def prefixed(prefix, values):
    return {f"{prefix}.{name}": value for name, value in values.items()}
