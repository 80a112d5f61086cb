## Stands in for a player: it pushes at the enemy, a little late and a little off.
extends "wrestler.gd"

const DASHES := 2

@export_range(0.1, 0.8, 0.01, "suffix:s") var reaction_seconds := 0.3
@export_range(0.0, 60.0, 1.0, "suffix:°") var aim_error := 20.0

var by_keys := false  ## A person walks with the arrow keys, and dashes with Space.


func _think() -> float:
	if by_keys:
		walk("You", Input.get_vector("ui_left", "ui_right", "ui_up", "ui_down"))
		if dashes_used < DASHES and heading and Input.is_action_just_pressed("ui_select"):
			dash()
		return 0.0
	var slip := deg_to_rad(randfn(0.0, aim_error))
	if room() < 60.0:
		walk("Recover", -position.rotated(slip))
	else:
		walk("Push", (rival.position - position).rotated(slip))
		if dashes_used < DASHES and position.distance_to(rival.position) < 130.0:
			dash()
	return reaction_seconds
