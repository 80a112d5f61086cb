"""The built-in games, and their settings as `set` takes them."""

from workbench.backends.loading import installed

GAMES = list(installed())  # not those that whoever runs the tests has added


def prefixed(prefix, values):
    return {f"{prefix}.{name}": value for name, value in values.items()}
