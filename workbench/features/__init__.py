"""Each feature is one folder, with its logic, files, functions, commands and `ui`."""
