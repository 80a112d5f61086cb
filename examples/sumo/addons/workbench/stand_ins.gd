## Answers the calls that would depend on a window, on real time or on the system's dice.
## The workbench redirects them here, in a copy of each script that lasts for the run.
extends RefCounted

const Files := preload("files.gd")
const Screen := preload("screen.gd")
const Sliders := preload("sliders.gd")
const Sounds := preload("sounds.gd")

const A_DATE := 1_700_000_000.0
const THREAD_PATIENCE_MSEC := 10_000

static var tree: SceneTree
static var screen: Screen  ## Null in a window.
static var sounds: Sounds  ## Null when they are heard.
static var reads_pixels := false  ## Whether any script of the project does.
static var frame_seconds := 1.0 / 60.0
## A person is playing, so the mouse and the window are the real ones.
static var by_person := false
static var mouse_mode := Input.MOUSE_MODE_VISIBLE:
	set(mode):
		mouse_mode = mode
		if by_person or Input.mouse_mode:
			Input.mouse_mode = mode if by_person else Input.MOUSE_MODE_VISIBLE
## Where the last mouse event was, in the window.
static var pointer := Vector2.ZERO
static var unscaled_timers: Array[SceneTreeTimer]
## Why this project cannot be played as in a window, if that has been found.
static var obstacle := ""

static var _dice := RandomNumberGenerator.new()
static var _first_step := 0
static var _first_frame := 0
static var _launch_usec := 0
static var _usec := 0
static var _threads := {}  # where each was made


static func begin(match_seed: int) -> void:
	seed(match_seed)
	_dice.seed = hash(match_seed)
	_first_step = Engine.get_physics_frames()
	_first_frame = Engine.get_process_frames()
	_launch_usec = _dice.randi_range(0, 1_000_000)  # a game takes a varying time to start
	_usec = 0
	mouse_mode = Input.MOUSE_MODE_VISIBLE


static func end_frame() -> void:
	if _threads:
		_wait_for_threads()
	if sounds:
		sounds.advance(frame_seconds)
	if screen:
		screen.draw()
		obstacle = screen.obstacle if screen.obstacle else obstacle


## Each reading is later than the last, so that a loop which waits for the clock ends.
static func get_ticks_usec() -> int:
	_usec = maxi(_usec + 1, _launch_usec + roundi(get_process_frames() * frame_seconds * 1e6))
	return _usec


static func get_ticks_msec() -> int:
	return floori(get_ticks_usec() / 1000.0)


static func get_unix_time_from_system() -> float:
	return A_DATE + _launch_usec + get_ticks_usec() / 1e6


# The calendar is in UTC, so that it is the same on every machine.


static func get_datetime_dict_from_system(_utc := false) -> Dictionary:
	return Time.get_datetime_dict_from_unix_time(int(get_unix_time_from_system())).merged({"dst": false})


static func get_date_dict_from_system(_utc := false) -> Dictionary:
	return Time.get_date_dict_from_unix_time(int(get_unix_time_from_system()))


static func get_time_dict_from_system(_utc := false) -> Dictionary:
	return Time.get_time_dict_from_unix_time(int(get_unix_time_from_system()))


static func get_datetime_string_from_system(_utc := false, use_space := false) -> String:
	return Time.get_datetime_string_from_unix_time(int(get_unix_time_from_system()), use_space)


static func get_date_string_from_system(_utc := false) -> String:
	return Time.get_date_string_from_unix_time(int(get_unix_time_from_system()))


static func get_time_string_from_system(_utc := false) -> String:
	return Time.get_time_string_from_unix_time(int(get_unix_time_from_system()))


static func get_physics_frames() -> int:
	return Engine.get_physics_frames() - _first_step


static func get_process_frames() -> int:
	return Engine.get_process_frames() - _first_frame


static func get_frames_drawn() -> int:
	return get_process_frames()


static func get_frames_per_second() -> float:
	return roundf(1.0 / frame_seconds)


static func get_time_since_last_mix() -> float:
	return 0.0 if sounds else AudioServer.get_time_since_last_mix()


## The stand-in for a method of the engine, or else the game's own method of that name.
static func method_of(object: Object, method: StringName) -> Callable:
	if not ClassDB.class_has_method(object.get_class(), method):
		return Callable(object, method)
	var stand_in := Callable(new().get_script(), method + "_of")
	return func(...arguments: Array) -> Variant: return stand_in.callv([object] + arguments)


static func get_playback_position_of(player: Object) -> float:
	return sounds.position_of(player) if sounds and Sounds.is_player(player) else player.get_playback_position()


static func is_on_screen_of(node: Object) -> bool:
	return screen.shows(node) if screen and Screen.is_notifier(node) else node.is_on_screen()


static func create_timer_of(
	of: SceneTree, seconds: float, always := true, in_physics := false, ignores_time_scale := false
) -> SceneTreeTimer:
	var timer := of.create_timer(seconds, always, in_physics, ignores_time_scale)
	if ignores_time_scale:
		unscaled_timers.append(timer)
	return timer


static func instantiate_of(scene: Object) -> Node:
	var node: Node = scene.instantiate()
	if screen and node:
		screen.roll_for_particles(node, scene)
	return node


## A blank picture does for a screenshot that is only shown or saved.
static func get_image_of(texture: Object) -> Image:
	if not (screen and texture is ViewportTexture):
		return texture.get_image()
	if reads_pixels:
		_needs_renderer("a viewport's picture")
	return Image.create_empty(maxi(1, texture.get_width()), maxi(1, texture.get_height()), false, Image.FORMAT_RGBA8)


static func get_instance_transform_of(multimesh: Object, index: int) -> Transform3D:
	_needs_renderer("a MultiMesh's transform")
	return multimesh.get_instance_transform(index)


static func get_instance_transform_2d_of(multimesh: Object, index: int) -> Transform2D:
	_needs_renderer("a MultiMesh's transform")
	return multimesh.get_instance_transform_2d(index)


static func _needs_renderer(what: String) -> void:
	if screen and not obstacle:
		obstacle = (
			"%s: %s cannot be read back without a window. Keep what play depends on in variables. "
			+ 'If it is only for looks, skip it when DisplayServer.get_name() == "headless"'
		) % [_caller(), what]


static func get_window_size(_which := 0) -> Vector2i:
	return tree.root.size


static func window_set_size(size: Vector2i, _which := 0) -> void:
	tree.root.size = size


## A full screen would differ between machines.
static func window_set_mode(mode: DisplayServer.WindowMode, _which := 0) -> void:
	if by_person:
		DisplayServer.window_set_mode(mode)


static func get_mouse_mode() -> Input.MouseMode:
	return mouse_mode


static func set_mouse_mode(mode: Input.MouseMode) -> void:
	mouse_mode = mode


static func warp_pointer(to: Vector2) -> void:
	if by_person:
		Input.warp_mouse(to)
		return
	var motion := InputEventMouseMotion.new()
	motion.position = to
	motion.global_position = to
	pointer = to
	Input.parse_input_event(motion)


static func warp_mouse_of(node: Node, to: Vector2) -> void:
	var inside: Vector2 = node.get_global_transform_with_canvas() * to if node is Control else to
	warp_pointer(node.get_viewport().get_screen_transform() * inside)


static func get_mouse_position_of(viewport: Viewport) -> Vector2:
	return viewport.get_mouse_position() if by_person else viewport.get_screen_transform().affine_inverse() * pointer


static func get_global_mouse_position_of(item: CanvasItem) -> Vector2:
	return item.get_canvas_transform().affine_inverse() * get_mouse_position_of(item.get_viewport())


static func get_local_mouse_position_of(item: CanvasItem) -> Vector2:
	return item.get_global_transform().affine_inverse() * get_global_mouse_position_of(item)


static func random_seed() -> int:
	return randi()


static func new_generator() -> RandomNumberGenerator:
	var generator := RandomNumberGenerator.new()
	randomize_of(generator)
	return generator


## The global generator, which is null here, keeps the match's seed.
static func randomize_of(generator: Object) -> void:
	if generator is RandomNumberGenerator:
		generator.seed = _dice.randi()
		generator.set_meta(&"_random_seed", generator.seed)
	elif generator:
		generator.randomize()


## Whether the game has left its seed to chance.
static func is_randomized(generator: Object) -> bool:
	return generator is RandomNumberGenerator and generator.get_meta(&"_random_seed", -1) == generator.seed


# Work on other threads takes no game time. Otherwise it would take far more than it does for a player.


static func load_threaded_request(
	path: String, type_hint := "", use_sub_threads := false, cache_mode := ResourceLoader.CACHE_MODE_REUSE
) -> Error:
	var error := ResourceLoader.load_threaded_request(path, type_hint, use_sub_threads, cache_mode)
	_wait_while(func(): return ResourceLoader.load_threaded_get_status(path) == ResourceLoader.THREAD_LOAD_IN_PROGRESS)
	return error


static func add_task(action: Callable, high_priority := false, description := "") -> int:
	var task := WorkerThreadPool.add_task(action, high_priority, description)
	_wait_while(func(): return not WorkerThreadPool.is_task_completed(task))
	return task


static func add_group_task(
	action: Callable, elements: int, _tasks := -1, high_priority := false, description := ""
) -> int:
	var group := WorkerThreadPool.add_group_task(action, elements, 1, high_priority, description)
	_wait_while(func(): return not WorkerThreadPool.is_group_task_completed(group))
	return group


static func new_thread() -> Thread:
	var thread := Thread.new()
	_threads[weakref(thread)] = _caller()
	return thread


static func _wait_for_threads() -> void:
	for reference: WeakRef in _threads.keys():
		var thread: Thread = reference.get_ref()
		if thread:
			_wait_while(thread.is_alive, _threads[reference])
		else:
			_threads.erase(reference)


static func _wait_while(is_busy: Callable, place := "") -> void:
	var deadline := Time.get_ticks_msec() + THREAD_PATIENCE_MSEC
	while is_busy.call() and not obstacle:
		OS.delay_usec(100)
		if Time.get_ticks_msec() > deadline:
			obstacle = (
				"%s: this thread keeps running in real time, and matches run faster. Let it end when its work is done. "
				+ "If it does not affect play, end the line with # workbench: ignore"
			) % (place if place else _caller())


static func _caller() -> String:
	for frame: Dictionary in get_stack():
		if not frame.source.ends_with("/stand_ins.gd"):
			return "%s:%d" % [frame.source, frame.line]
	return "a script"


# One of these follows each assignment to a variable with the name of a parameter.


## The new value was worked out from the old.
static func changed(target: Variant, property: StringName) -> void:
	Sliders.accept(target, property)


## `source` is what the new value was worked out from, if it has a variable of the same name.
static func overwritten(target: Variant, property: StringName, source: Variant = null) -> void:
	Sliders.reapply(target, property, false, source)


## It was overwritten in _ready, even if after an await.
static func initialized(target: Variant, property: StringName, source: Variant = null) -> void:
	Sliders.reapply(target, property, true, source)
