## Reports how it finds the game, and then changes all that it can.
extends "res://addons/workbench/match.gd"

const Tally := preload("tally.gd")
var scene := preload("field.tscn").instantiate()


func _begin():
	State.died.emit()
	Tally.STATS.hit.emit()
	start(scene)


func _tick():
	if seconds < 0.5:
		return
	var tree := get_tree()
	var curve: Curve = load("res://late.gd").CURVE
	fail(JSON.stringify({
		"process": OS.get_process_id(),
		"roll": Tally.dice.randi(),
		"scene": is_instance_valid(scene) and not tree.paused and tree.current_scene == scene,
		"autoload": [State.bosses, State.readies, State.frames, State.get_child_count(), State.saved],
		"scene autoload": [Music.volume, Music.beats, Music.position.x, Music.is_in_group("loud") and not Music.is_in_group("muted"), Music.scene],
		"statics": [Tally.kills, Tally.seen, Tally.packed[0], Tally.Inner.count],
		"resources": [Tally.STATS.hp, Tally.STATS.shape.radius, Tally.STATS.log, curve.point_count],
		"input": [Input.is_anything_pressed(), Input.get_joy_axis(0, JOY_AXIS_LEFT_X), InputMap.has_action("jump")],
		"pointer": scene.get_global_mouse_position().x,
		"engine": [Engine.physics_ticks_per_second, Engine.has_meta("mark"), Engine.get_physics_frames()],
		"settings": [ProjectSettings.get_setting("physics/2d/default_gravity"), tree.root.canvas_transform.origin.x],
	}))
	State.bosses.clear()
	State.add_child(Node.new())
	State.died.connect(tree.set_pause.bind(true))
	Music.volume = 9
	Music.position.x = 50
	Music.add_to_group("muted")
	Music.clock.free()
	Tally.kills += 1
	Tally.seen.rooms.append(2)
	Tally.packed[0] = 2
	Tally.Inner.count += 1
	Tally.haunt(tree)
	var stats: Resource = Tally.STATS
	stats.hp -= 10
	stats.shape.radius *= 2
	Tally.STATS.log.append("hit")
	curve.add_point(Vector2.ZERO)
	tree.create_timer(0.2).timeout.connect(tree.reload_current_scene)
	tree.create_timer(0.3).timeout.connect(tree.change_scene_to_file.bind("res://field.tscn"))
	tree.create_timer(0.2, true, true).timeout.connect(State.died.emit)
	tree.create_timer(0.4, true, false, true).timeout.connect(tree.set_pause.bind(true))
	tree.create_tween().tween_callback(tree.set_pause.bind(true)).set_delay(0.2)
	Input.action_press("ui_right")
	for event in [InputEventKey.new(), InputEventMouseButton.new(), InputEventJoypadMotion.new()]:
		var held := {"keycode": KEY_A, "button_index": 1, "pressed": true, "axis_value": 0.1, "position": Vector2.ONE}
		for property in held:
			event.set(property, held[property])
		Input.parse_input_event(event)
	InputMap.add_action("jump")
	Engine.physics_ticks_per_second = 120
	Engine.set_meta("mark", 1)
	ProjectSettings.set_setting("physics/2d/default_gravity", 1.0)
	tree.root.canvas_transform.origin.x = 9
	DirAccess.make_dir_absolute("user://saves")
	FileAccess.open("user://saves/slot", FileAccess.WRITE).store_8(1)
