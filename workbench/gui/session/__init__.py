"""What the window holds and does, without widgets: edits, batches, history, playback and the disk."""
