extends Area2D

const SPEED := 420.0

var damage := 1


func _physics_process(delta: float) -> void:
	position += transform.x * SPEED * delta


func _on_area_entered(enemy: Area2D) -> void:
	if not is_queued_for_deletion():
		enemy.get_node("Health").take(damage)
		queue_free()


func _on_body_entered(_wall: Node2D) -> void:
	queue_free()
