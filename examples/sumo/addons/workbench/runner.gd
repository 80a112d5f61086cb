## Plays the workbench's jobs, each in a fresh scene. The commands in game.toml start it, and the
## argument after their `--` is the match script. The game itself never loads it.
extends SceneTree

const Match := preload("match.gd")
const LAST_LOOK_SECONDS := 1.5

var _windowed := DisplayServer.get_name() != "headless"
var _errors: RefCounted  # null before Godot 4.5, where a script error shows only as a timeout
var _autoloads: Array[Node]


func _init() -> void:
	if ClassDB.class_exists("Logger"):
		_errors = load(get_script().resource_path.get_base_dir().path_join("errors.gd")).new()
		OS.call("add_logger", _errors)


func _initialize() -> void:
	await physics_frame  # by which the autoloads are ready
	_autoloads = root.get_children()
	if not _windowed:
		root.size = _designed_size()  # or else a game that asks for the screen's size gets a tiny one
	quit(await _serve())


func _finalize() -> void:
	if _errors:
		OS.call("remove_logger", _errors)


## Returns the exit status.
func _serve() -> int:
	var jobs := FileAccess.open(OS.get_environment("WORKBENCH_JOBS"), FileAccess.READ)
	var results := _appending(OS.get_environment("WORKBENCH_RESULTS"))
	var arguments := OS.get_cmdline_user_args()
	if not jobs or not results or arguments.is_empty():
		printerr("This script is for the workbench to start: try `workbench check-game game.toml`.")
		return 2
	var script := load(arguments[0]) as Script
	for line in jobs.get_as_text().split("\n", false):
		var job: Dictionary = JSON.parse_string(line)
		await _clear()
		var result := await _play(script, job)
		result.id = int(job.id)  # Godot reads every number as a float
		results.store_line(JSON.stringify(result, "", false, true))
		results.flush()
	if _windowed:
		paused = true
		await create_timer(LAST_LOOK_SECONDS, true, false, true).timeout
	await _clear()
	return 0


func _play(script: Script, job: Dictionary) -> Dictionary:
	if _errors:
		_errors.forget()
	seed(int(job.seed))
	var played: Match = script.new() as Match if script and script.can_instantiate() else null
	if not played:
		var advice := "%s must be a script that extends match.gd" % OS.get_cmdline_user_args()[0]
		return {"error": _error() if _error() else advice}
	root.add_child(played)
	played.run_begin(job)
	while not played.result and not _error():
		await physics_frame
		if not is_instance_valid(played):
			return {"error": "the game freed the match's node before the match was finished"}
		played.run_tick()
	return {"error": _error()} if _error() else played.result


## Leaves nothing of the last match but what the autoloads, static variables and resources hold.
func _clear() -> void:
	_reset_tree()
	await physics_frame  # this one's length was fixed by the old time scale
	_reset_tree()  # for what deferred calls and a change of scene have added since
	# A used physics space solves contacts in another order, and so rounds differently.
	var _held_until_replaced := root.world_3d  # or else Godot complains that it is gone
	root.world_2d = World2D.new()
	root.world_3d = World3D.new()


func _reset_tree() -> void:
	for node in root.get_children():
		if is_instance_valid(node) and node not in _autoloads:
			node.free()
	for tween in get_processed_tweens():
		tween.kill()
	paused = false
	Engine.time_scale = 1.0


func _error() -> String:
	return _errors.first if _errors else ""


static func _appending(path: String) -> FileAccess:
	var file := FileAccess.open(path, FileAccess.READ_WRITE if FileAccess.file_exists(path) else FileAccess.WRITE)
	if file:
		file.seek_end()
	return file


static func _designed_size() -> Vector2i:
	return Vector2i(
		ProjectSettings.get_setting("display/window/size/viewport_width"),
		ProjectSettings.get_setting("display/window/size/viewport_height"),
	)
