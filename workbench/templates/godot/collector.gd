## The AI that is tuned: it takes a moment to notice a coin, and then runs for it.
extends Node2D

const RADIUS := 16.0

@export var speed := 300.0
@export var reaction_seconds := 0.3

var coins := 0
var by_keys := false  ## A person steers it with the arrow keys.

var _goal: Vector2
var _wait := 0.0


func _physics_process(delta: float) -> void:
	_wait -= delta
	if by_keys:
		position += Input.get_vector("ui_left", "ui_right", "ui_up", "ui_down") * speed * delta
	elif _wait <= 0.0:
		position = position.move_toward(_goal, speed * delta)


func _draw() -> void:
	draw_circle(Vector2.ZERO, RADIUS, Color.WHITE)


func notice(coin: Vector2) -> void:
	_goal = coin
	_wait = reaction_seconds * randf_range(0.5, 1.5)
