"""A person plays against the present sliders."""
