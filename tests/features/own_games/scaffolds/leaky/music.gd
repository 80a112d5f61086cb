extends Node2D
@export var volume := 1
@export var clock: Timer
var beats := 0
@onready var scene := get_tree().current_scene.name


func beat(count):
	beats += count if clock == %Clock else 0
