## The player gathers one coin after another, while a guard gives chase. The game knows nothing of the workbench.
extends Node2D

const AREA := Rect2(40, 40, 560, 320)
const COIN_RADIUS := 8.0

@export var coins_to_win := 5

var coin: Vector2

@onready var player := $Player
@onready var guard := $Guard


func _ready() -> void:
	_drop_coin()


func _physics_process(_delta: float) -> void:
	if player.position.distance_to(coin) < player.RADIUS + COIN_RADIUS:
		player.coins += 1
		_drop_coin()
	if is_won() or is_lost():
		process_mode = PROCESS_MODE_DISABLED


func _draw() -> void:
	draw_circle(coin, COIN_RADIUS, Color.GOLD)


func is_won() -> bool:
	return player.coins >= coins_to_win


func is_lost() -> bool:
	return player.position.distance_to(guard.position) < player.RADIUS + guard.RADIUS


func _drop_coin() -> void:
	coin = AREA.position + AREA.size * Vector2(randf(), randf())
	queue_redraw()
