"""Tries a stepped game in a process of its own, where a wrong index or an endless loop does no harm."""
