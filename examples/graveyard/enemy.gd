extends Area2D

signal killed(points: int)

## Pixels a second.
@export var speed := 60.0
@export var damage := 1
@export var points := 10

var target: Node2D


func _physics_process(delta: float) -> void:
	position = position.move_toward(target.position, speed * delta)


func _on_body_entered(hero: Node2D) -> void:
	hero.hurt(damage)
	queue_free()


func _on_health_depleted() -> void:
	killed.emit(points)
	queue_free()
