"""Many presets against each other: who plays whom, ratings, and which differences are real."""

COMMANDS = {
    "compare": "Rate presets against each other.",
}
