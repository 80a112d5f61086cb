"""Plots as plain marks, without Qt. The window paints them, and a report writes them as SVG."""
