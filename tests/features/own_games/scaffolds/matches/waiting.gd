## Reports the physics step at which each thing that takes real time was done.
extends "res://addons/workbench/match.gd"

var steps := {}
var agent := NavigationAgent2D.new()
var thread := Thread.new()
var began := Time.get_ticks_msec()


func note(what, done := true):
	if done and what not in steps:
		steps[what] = Engine.get_physics_frames()


func work(what):
	OS.delay_msec(30)
	note.call_deferred(what)


func _begin():
	randomize()
	var region := NavigationRegion2D.new()
	region.navigation_polygon = NavigationPolygon.new()
	region.navigation_polygon.add_outline([Vector2(0, 0), Vector2(600, 0), Vector2(600, 400), Vector2(0, 400)])
	region.add_child(agent)
	start(region)
	region.bake_navigation_polygon()
	region.bake_finished.connect(note.bind("baked"))
	thread.start(work.bind("thread"))
	WorkerThreadPool.wait_for_task_completion(WorkerThreadPool.add_task(work.bind("task")))
	ResourceLoader.load_threaded_request("res://field.tscn")
	Input.mouse_mode = Input.MOUSE_MODE_CAPTURED
	get_viewport().warp_mouse(Vector2(30, 40))
	while Time.get_ticks_msec() < began + 2:
		pass


func _tick():
	agent.target_position = Vector2(550, 350)
	agent.get_next_path_position()
	note("path", agent.get_current_navigation_path().size() > 1)
	note("loaded", ResourceLoader.load_threaded_get_status("res://field.tscn") == ResourceLoader.THREAD_LOAD_LOADED)
	note("cooldown", Time.get_ticks_msec() - began > 510)
	if seconds > 0.6:
		thread.wait_to_finish()
		ResourceLoader.load_threaded_get("res://field.tscn")
		steps.mouse = [Input.mouse_mode == Input.MOUSE_MODE_CAPTURED, get_viewport().get_mouse_position().y]
		steps.frames = Engine.get_frames_drawn()
		steps.dice = [randi(), RandomNumberGenerator.new().randi()]
		fail(JSON.stringify(steps))
