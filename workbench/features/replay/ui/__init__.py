"""The Replays tab."""
