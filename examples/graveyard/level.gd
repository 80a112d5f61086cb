extends Node2D

signal won

const KILLS_TO_WIN := 18
const ZOMBIE := preload("res://zombie.tscn")
const BAT := preload("res://bat.tscn")

## The share of the enemies that are bats.
@export_range(0.0, 1.0, 0.05) var bat_chance := 0.35

var score := 0
var kills := 0


func new_game() -> void:
	score = 0
	kills = 0
	$Hero.revive($Start.position)
	$Spawner.start()
	$HUD/StartButton.hide()
	$HUD/Message.text = ""


func _process(_delta: float) -> void:
	$HUD/Status.text = "Lives %d   Kills %d/%d   Score %d" % [$Hero.hp, kills, KILLS_TO_WIN, score]


func _on_spawner_timeout() -> void:
	var enemy := (BAT if randf() < bat_chance else ZOMBIE).instantiate()
	enemy.position = Vector2(320, 240) + Vector2.from_angle(randf() * TAU) * Vector2(380, 300)
	enemy.target = $Hero
	enemy.killed.connect(_on_enemy_killed)
	$Enemies.add_child(enemy)


func _on_enemy_killed(points: int) -> void:
	score += points
	kills += 1
	if kills == KILLS_TO_WIN:
		won.emit()
		_game_over("You live to see the dawn")


func _on_hero_died() -> void:
	_game_over("Rest in peace")


func _game_over(message: String) -> void:
	$Spawner.stop()
	get_tree().call_group("enemies", "queue_free")
	$HUD/Message.text = message
	$HUD/StartButton.show()
