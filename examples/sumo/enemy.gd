## The hand-written enemy. At each thought it follows the first of its urges that applies.
extends "wrestler.gd"

enum Aim { STRAIGHT, AHEAD, INSIDE }
enum Urge { RECOVER, DODGE, ATTACK }

const Parameters := preload("addons/workbench/parameters.gd")

## A .tres from `workbench export`, which replaces the values below.
@export var preset: Resource

## The share of its strength that it walks with.
@export_range(0.3, 1.5, 0.01) var effort := 0.7
@export_range(0.05, 0.8, 0.01, "suffix:s") var reaction_seconds := 0.35
@export_range(0, 5) var dashes := 1
@export var minds_the_edge := true
@export var aim := Aim.STRAIGHT
@export var urges: Array[Urge] = [Urge.RECOVER, Urge.DODGE, Urge.ATTACK]
## How often an attack is a push, a circling step or a pause.
@export var attacks: Array[float] = [0.6, 0.2, 0.2]


func _ready() -> void:
	super()
	if preset:
		Parameters.apply_preset(preset, self)


func _think() -> float:
	for urge in urges:
		if _follow(urge):
			break
	return reaction_seconds


func _follow(urge: Urge) -> bool:
	var to_rival := rival.position - position
	match urge:
		Urge.RECOVER when minds_the_edge and room() < 70.0:
			walk("Recover", -position, effort)
		Urge.DODGE when rival.linear_velocity.dot(-to_rival.normalized()) > 220.0:
			var aside := to_rival.orthogonal()
			walk("Dodge", aside if aside.dot(position) < 0.0 else -aside, effort)
		Urge.ATTACK when to_rival.length() < 150.0 or urge == urges.back():
			_attack(to_rival)
		_ when urge == urges.back():
			walk("Approach", to_rival, effort)
		_:
			return false
	return true


func _attack(to_rival: Vector2) -> void:
	var roll := randf()
	if roll < attacks[0]:
		walk("Push", _mark() - position, effort)
		if dashes_used < dashes and to_rival.length() < 130.0:
			dash()
	elif roll < attacks[0] + attacks[1]:
		walk("Circle", to_rival.orthogonal() - position, effort)
	else:
		walk("Pause", to_rival, 0.0)


func _mark() -> Vector2:
	match aim:
		Aim.AHEAD:
			return rival.position + rival.linear_velocity * 0.3
		Aim.INSIDE:
			return rival.position.move_toward(Vector2.ZERO, RADIUS)
	return rival.position
