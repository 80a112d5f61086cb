"""Presets as files for game engines. A target says what goes where, a sheet names it, a format writes it."""
