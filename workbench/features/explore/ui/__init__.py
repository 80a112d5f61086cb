"""The Explore tab: sweeps and sensitivity."""
