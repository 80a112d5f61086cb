## One match for the workbench: how it begins, when it is over, and how it looks.
extends "res://addons/workbench/match.gd"

const FIELD := preload("res://field.tscn")
const TIME_LIMIT := 120.0

var field: Node2D


func _begin() -> void:
	field = FIELD.instantiate()
	apply(rules, field)
	for seat in players.size():
		var collector: Node2D = field.add_collector()
		collector.by_keys = is_person(seat)
		apply(players[seat], collector)
	start(field)


func _tick() -> void:
	if field.is_over():
		finish(_coins(), _metrics())  # the highest score wins
	elif seconds >= TIME_LIMIT:
		finish("timeout", _metrics(), _coins())  # nobody wins


func _sketch(frame: Sketch) -> void:
	frame.rect(field.AREA.grow(24), "floor")
	frame.circle(field.coin, field.COIN_RADIUS, Color("#d9b310"))
	for seat in players.size():
		frame.circle(field.collectors[seat].position, field.collectors[seat].RADIUS, seat)
	frame.scores(_coins())


func _coins() -> Array:
	return field.collectors.map(func(each): return each.coins)


func _metrics() -> Array:
	return field.collectors.map(func(each): return {"coins": each.coins})
