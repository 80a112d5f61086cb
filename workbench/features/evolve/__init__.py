"""Evolves the weights of a brain, by families or by duels."""

COMMANDS = {
    "evolve": "Train a neural network.",
}
