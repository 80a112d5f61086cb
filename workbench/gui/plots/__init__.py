"""The widgets that show the drawings of `workbench.plotting`."""
