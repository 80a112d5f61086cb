extends Node

signal depleted

@export var hp := 2


func take(damage: int) -> void:
	if hp > 0:
		hp -= damage
		if hp <= 0:
			depleted.emit()
