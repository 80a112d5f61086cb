"""Plays matches: the match loop, its compilation, batches on worker threads, and matches to watch."""
