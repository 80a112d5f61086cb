extends CharacterBody2D

signal died

const BULLET := preload("res://bullet.tscn")

@export var speed := 160.0
@export var max_hp := 3
@export var weapon: Resource

var _reload := 0.0

@onready var hp := max_hp


func revive(at: Vector2) -> void:
	position = at
	hp = max_hp
	show()


func hurt(damage: int) -> void:
	if hp <= 0:
		return
	hp -= damage
	if hp <= 0:
		hide()
		died.emit()


func _physics_process(delta: float) -> void:
	if hp <= 0:
		return
	velocity = Input.get_vector("left", "right", "up", "down") * speed
	move_and_slide()
	_reload -= delta
	if Input.is_action_pressed("shoot") and _reload <= 0.0:
		_reload = weapon.reload_time
		var bullet := BULLET.instantiate()
		bullet.position = position
		bullet.rotation = get_angle_to(get_global_mouse_position()) + randf_range(-0.04, 0.04)
		bullet.damage = weapon.damage
		add_sibling(bullet)
