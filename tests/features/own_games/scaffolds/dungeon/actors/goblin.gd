class_name Goblin
extends Actor

enum Temper { TIMID, FIERCE }

@export var portrait: Texture2D
@export_group("Attack")
@export var temper: Temper
@export var size := 1.0
@export var _damage := 2

@onready var _step := moveSpeed * (2.0 if temper == Temper.FIERCE else 1.0)


func _physics_process(_delta: float) -> void:
	velocity = -position.normalized() * _step
	move_and_slide()
	if position.length() < 20.0 * size:
		get_parent().hurt_hero(_damage)
