# The twin of Chase.cs. It turns y over, since Godot's points down.
extends SceneTree

var tick := 0


func _init() -> void:
	seed(1)
	var arguments := OS.get_cmdline_user_args()
	var chaser: Node2D = load("res://chaser.gd").new()
	chaser.ai = load(arguments[0])
	chaser.opponent = Node2D.new()
	chaser.add_child(chaser.opponent)
	chaser.position = Vector2(2, -1)
	root.add_child(chaser)
	await chaser.ready
	for n in range(2, arguments.size(), 2):
		chaser.opponent.position = Vector2(float(arguments[n]), -float(arguments[n + 1]))
		print("odds ", " ".join(chaser.odds(chaser.opponent.position)))
	chaser.pressed.connect(func(direction): print("press %d %d %d" % [tick, direction.x, -direction.y]))
	while tick < int(arguments[1]):
		tick += 1
		chaser._physics_process(1.0 / 60.0)
	chaser.set_physics_process(false)
