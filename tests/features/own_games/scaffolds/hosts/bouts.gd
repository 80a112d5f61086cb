# Plays the sumo example as a game that ships would: from an exported preset, with no jobs and no runner.
extends SceneTree


func _initialize() -> void:
	seed(1)
	var wins := 0
	var arguments := OS.get_cmdline_user_args()
	for bout in int(arguments[1]):
		await physics_frame
		var ring: Node2D = load("res://ring.tscn").instantiate()
		ring.get_node("Enemy").preset = load(arguments[0])
		ring.closing_seconds = 5.0
		root.add_child(ring)
		if bout == 0:
			var names := ["effort", "reaction_seconds", "dashes", "minds_the_edge", "aim", "urges", "attacks"]
			print(JSON.stringify(names.map(ring.enemy.get)))
		wins += int(await ring.decided == ring.enemy)
		ring.queue_free()
	print(wins)
	quit()
