"""How the metrics answer to the parameters: sweeps, and sensitivity."""
