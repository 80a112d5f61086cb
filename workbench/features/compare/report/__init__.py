"""A comparison as files: a table of its figures, and a report with its plots."""
