## The AI that is tuned: it looks for the player now and then, and runs that way.
extends Node2D

const RADIUS := 20.0

@export var speed := 180.0
@export var reaction_seconds := 0.5

var _course: Vector2
var _wait := 0.0

@onready var _field := get_parent()


func _physics_process(delta: float) -> void:
	_wait -= delta
	if _wait <= 0.0:
		_course = position.direction_to(_field.player.position)
		_wait = reaction_seconds * randf_range(0.5, 1.5)
	position = (position + _course * speed * delta).clamp(_field.AREA.position, _field.AREA.end)


func _draw() -> void:
	draw_circle(Vector2.ZERO, RADIUS, Color.INDIAN_RED)
