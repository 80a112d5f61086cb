## What the enemy and the player share: a body that walks and dashes, and thinks now and then.
extends RigidBody2D

signal shoved

const RADIUS := 32.0
const WALK_FORCE := 420.0
const DASH_IMPULSE := 260.0
const SHOVE_SPEED := 150.0

@export var colour := Color.WHITE

var rival: RigidBody2D
var doing := ""
var heading := Vector2.ZERO
var shoves := 0
var dashes_used := 0

var _wait := 0.0
var _last_velocity := Vector2.ZERO


func _ready() -> void:
	body_entered.connect(_on_contact)


func _physics_process(delta: float) -> void:
	_last_velocity = linear_velocity
	_wait -= delta
	if _wait <= 0.0:
		_wait = _think() * randf_range(0.7, 1.3)


func _draw() -> void:
	draw_circle(Vector2.ZERO, RADIUS, colour, true, -1.0, true)
	for side in [-0.45, 0.45]:
		draw_circle(heading.rotated(side) * RADIUS * 0.62, 4.5, Color("171a21"), true, -1.0, true)
	draw_string(ThemeDB.fallback_font, Vector2(-60, -RADIUS - 10), doing, HORIZONTAL_ALIGNMENT_CENTER, 120, 15)


## Decides what to do, and returns the seconds until the next thought.
func _think() -> float:
	return INF


func walk(what: String, direction: Vector2, effort := 1.0) -> void:
	doing = what
	heading = direction.normalized()
	constant_force = heading * WALK_FORCE * effort


func dash() -> void:
	doing = "Dash"
	dashes_used += 1
	apply_central_impulse(heading * DASH_IMPULSE)


## How far it is from the edge.
func room() -> float:
	return get_parent().radius - position.length()


func _on_contact(_body: Node) -> void:
	if _last_velocity.dot(position.direction_to(rival.position)) > SHOVE_SPEED:
		shoves += 1
		shoved.emit()
