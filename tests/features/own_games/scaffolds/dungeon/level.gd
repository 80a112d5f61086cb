extends Node2D

@export var hero_health := 5


func _ready() -> void:
	await get_tree().create_timer(0.2).timeout
	var goblin: Goblin = preload("res://actors/goblin.tscn").instantiate()
	goblin.position = Vector2(randf_range(50.0, 250.0), 0.0)
	get_tree().current_scene.add_child(goblin)


func hurt_hero(damage: int) -> void:
	hero_health -= damage
	if hero_health <= 0:
		Events.hero_died.emit()
		get_tree().reload_current_scene()
