"""Checks a design, and searches for parameters that meet it."""

COMMANDS = {
    "check": "Check a preset against a design.",
    "tune": "Find parameters that meet a design.",
    "ladder": "Make several difficulties from one design.",
    "reach": "Find how far the sliders can move a metric.",
    "calibrate": "Fit a player model to a person.",
}
