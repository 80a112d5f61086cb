## One match for the workbench: how it begins, when it is over, and how it looks.
extends "res://addons/workbench/match.gd"

const FIELD := preload("res://field.tscn")

var field: Node2D


func _begin() -> void:
	field = FIELD.instantiate()
	apply(rules, field)
	apply(players[0], field.get_node("Left"))
	apply(players[1], field.get_node("Right"))
	start(field)


func _tick() -> void:
	if field.is_over():
		var coins: Array = field.collectors.map(func(each): return each.coins)
		finish(coins, [{"coins": coins[0]}, {"coins": coins[1]}])


func _sketch(frame: Sketch) -> void:
	frame.rect(field.AREA.grow(24), "floor")
	frame.circle(field.coin, field.COIN_RADIUS, Color("#d9b310"))
	for seat in 2:
		frame.circle(field.collectors[seat].position, field.collectors[seat].RADIUS, seat)
	frame.scores(field.collectors[0].coins, field.collectors[1].coins)
