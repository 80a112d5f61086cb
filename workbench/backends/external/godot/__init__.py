"""What a Godot project needs at each start, so that it plays as it does for a player."""
