"""Each feature is one folder. To add one, add its folder and a line here. CONTRIBUTING.md shows how.

A feature's `__init__.py` names its commands, in `COMMANDS` and `LESS_USED_COMMANDS`, and `commands.py` has
them. `api.py` has the functions that they and the window call, and `ui/plugin.py` adds to the window.
"""

# A feature may use only those above it.
FEATURES = (
    "run",
    "replay",
    "design",
    "play",
    "explore",
    "evolve",
    "compare",
    "export",
    "apply",
    "bot",
    "own_games",
)
