"""How the metrics answer to the parameters: sweeps, response curves and sensitivity."""

COMMANDS = {
    "sweep": "Play every combination of some values.",
    "sensitivity": "Rank parameters by how much they matter.",
}
