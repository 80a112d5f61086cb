## A bot in the player's place: it runs for the coin, and swerves when the guard is near.
extends Node2D

const RADIUS := 16.0
const SPEED := 200.0
const WARY_WITHIN := 90.0

var coins := 0
var by_keys := false  ## A person steers it with the arrow keys.

@onready var _field := get_parent()


func _physics_process(delta: float) -> void:
	var away: Vector2 = position - _field.guard.position
	var fear := maxf(0.0, 2.0 - 2.0 * away.length() / WARY_WITHIN)
	var course: Vector2 = position.direction_to(_field.coin) + away.normalized() * fear
	if by_keys:
		course = Input.get_vector("ui_left", "ui_right", "ui_up", "ui_down")
	position = (position + course.normalized() * SPEED * delta).clamp(_field.AREA.position, _field.AREA.end)


func _draw() -> void:
	draw_circle(Vector2.ZERO, RADIUS, Color.WHITE)
