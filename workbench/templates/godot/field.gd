## Collectors race for one coin after another. The game knows nothing of the workbench.
extends Node2D

const COLLECTOR := preload("res://collector.tscn")
const AREA := Rect2(40, 40, 560, 320)
const COIN_RADIUS := 8.0

@export var coins_to_win := 3

var coin: Vector2
var collectors := []


func _ready() -> void:
	for missing in 2 - collectors.size():
		add_collector()
	_drop_coin()


func _physics_process(_delta: float) -> void:
	var takers := collectors.filter(func(each): return each.position.distance_to(coin) < each.RADIUS)
	if takers and not is_over():
		takers.pick_random().coins += 1
		_drop_coin()


func _draw() -> void:
	draw_circle(coin, COIN_RADIUS, Color.GOLD)


func add_collector() -> Node2D:
	var collector: Node2D = COLLECTOR.instantiate()
	collector.position = _random_place()
	collector.modulate = Color.from_hsv(fmod(0.56 + 0.382 * collectors.size(), 1.0), 0.7, 0.9)
	collectors.append(collector)
	add_child(collector)
	return collector


func is_over() -> bool:
	return collectors.any(func(each): return each.coins >= coins_to_win)


func _drop_coin() -> void:
	coin = _random_place()
	queue_redraw()
	for collector in collectors:
		collector.notice(coin)


func _random_place() -> Vector2:
	return AREA.position + AREA.size * Vector2(randf(), randf())
