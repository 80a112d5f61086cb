"""Widgets that any tab may use. They know nothing of the session."""
