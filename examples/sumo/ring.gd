## A bout: whoever leaves the shrinking ring first loses.
extends Node2D

signal decided(winner: Wrestler)

const Wrestler := preload("wrestler.gd")

@export var start_radius := 260.0
## How long the ring takes to shrink to nothing, so that every bout ends.
@export var closing_seconds := 12.0

var radius: float
var winner: Wrestler

@onready var enemy: Wrestler = $Enemy
@onready var player: Wrestler = $Player


func _ready() -> void:
	radius = start_radius
	enemy.position = Vector2.from_angle(randf() * TAU) * radius * 0.5
	player.position = -enemy.position.rotated(randf_range(-0.5, 0.5))
	enemy.rival = player
	player.rival = enemy


func _physics_process(delta: float) -> void:
	radius -= start_radius / closing_seconds * delta
	var enemy_is_outer := enemy.position.length() > player.position.length()
	if (enemy if enemy_is_outer else player).position.length() > radius:
		winner = player if enemy_is_outer else enemy
		process_mode = PROCESS_MODE_DISABLED
		decided.emit(winner)
	if DisplayServer.get_name() != "headless":  # Godot runs _draw even when nobody can see it
		propagate_call("queue_redraw")


func _draw() -> void:
	draw_circle(Vector2.ZERO, start_radius, Color("1f232c"), true, -1.0, true)
	draw_circle(Vector2.ZERO, radius, Color("39404f"), true, -1.0, true)
	draw_circle(Vector2.ZERO, radius, Color("e8dcc0"), false, 4.0, true)
	var caption := "The %s wins" % winner.name.to_lower() if winner else "Sumo"
	var colour := winner.colour if winner else Color.GRAY
	draw_string(ThemeDB.fallback_font, Vector2(-200, -296), caption, HORIZONTAL_ALIGNMENT_CENTER, 400, 26, colour)
