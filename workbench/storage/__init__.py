"""What users store: presets, projects, unsaved work and tables of matches."""
