"""Bayesian optimisation of parameters, from noisy batches of matches."""
