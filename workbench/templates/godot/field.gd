## Two collectors race for one coin after another. The game knows nothing of the workbench.
extends Node2D

const AREA := Rect2(40, 40, 560, 320)
const COIN_RADIUS := 8.0

@export var coins_to_win := 3

var coin: Vector2

@onready var collectors := [$Left, $Right]


func _ready() -> void:
	_drop_coin()


func _physics_process(_delta: float) -> void:
	var takers := collectors.filter(func(each): return each.position.distance_to(coin) < each.RADIUS)
	if takers and not is_over():
		takers.pick_random().coins += 1
		_drop_coin()


func _draw() -> void:
	draw_circle(coin, COIN_RADIUS, Color.GOLD)


func is_over() -> bool:
	return collectors.any(func(each): return each.coins >= coins_to_win)


func _drop_coin() -> void:
	coin = AREA.position + AREA.size * Vector2(randf(), randf())
	queue_redraw()
	for collector in collectors:
		collector.notice(coin)
