"""Finds, records, saves and shows matches."""

LESS_USED_COMMANDS = {
    "find": "Find play that is worth watching.",
    "record": "Save a match as a replay.",
    "replay": "List the stocks of a replay.",
    "measure": "Print the metrics of replays.",
    "gif": "Save a stock as an animation.",
}
