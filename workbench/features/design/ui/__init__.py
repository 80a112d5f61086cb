"""The Design tab, and the scorecard beside the sliders."""
