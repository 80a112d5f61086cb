## Moves notifiers and enablers about at random, and reports all that they did.
extends "res://addons/workbench/match.gd"

var log := []
var moving := []
var asked := []
var cameras := []


func add(parent, child, properties := {}):
	for key in properties:
		child.set(key, properties[key])
	parent.add_child(child)
	return child


func spawn(parent):
	var flat = parent is not Node3D
	var kinds = [VisibleOnScreenNotifier2D, VisibleOnScreenEnabler2D] if flat else [VisibleOnScreenNotifier3D, VisibleOnScreenEnabler3D]
	var body = add(parent, (Node2D if flat else Node3D).new())
	var notifier = kinds.pick_random().new()
	notifier.set("rect", Rect2(randf_range(-60, 60), 10, 30, 30))
	add(body, notifier)
	for event in ["screen_entered", "screen_exited"]:
		notifier.connect(event, func(): log.append([Engine.get_physics_frames(), moving.find(body), event]))
	moving.append(body)


func _begin():
	var scene := Node.new()
	var world = add(scene, Node2D.new())
	var layer = add(scene, CanvasLayer.new(), {"offset": Vector2(100, 50), "scale": Vector2(2, 2)})
	var frame = add(scene, SubViewportContainer.new())
	var inner = add(frame, SubViewport.new(), {"size": Vector2i(200, 100)})
	var space = add(scene, Node3D.new())
	cameras = [add(world, Camera2D.new(), {"zoom": Vector2(1.5, 1.5)}), add(space, Camera3D.new())]
	start(scene)
	add(space, GPUParticles3D.new())
	add(world, preload("sparks.tscn").instantiate(), {"rotation": randf()})
	for parent in [world, layer, inner, space, space]:
		for each in 4:
			spawn(parent)
	get_tree().create_timer(0.1).timeout.connect(spawn.bind(world))
	await RenderingServer.frame_post_draw
	log.append([Engine.get_physics_frames(), -1, "drawn"])


func _physics_process(_delta):
	cameras[0].position.x += 7
	cameras[1].rotate_y(0.1)
	for body in moving:
		asked.append([body.get_child(0).is_on_screen(), body.can_process()])
		if body is Node2D:
			body.position = Vector2(randf_range(-300, 500), randf_range(-200, 300))
			body.modulate.a = float(randf() < 0.9)
		else:
			body.position = Vector3(randf_range(-9, 9), randf_range(-5, 5), randf_range(-9, 9))
		body.rotation += 0.3 if body is Node2D else Vector3(0.3, 0.1, 0)
		body.visible = randf() < 0.9
		if randf() < 0.1:
			body.reset_physics_interpolation()


func _tick():
	if seconds > 0.4:
		log.sort()
		fail(JSON.stringify([log.size(), str(log).md5_text(), asked.count([true, true]), str(asked).md5_text()]))
