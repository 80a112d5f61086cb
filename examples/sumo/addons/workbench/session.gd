## Plays the workbench's jobs one after another, and writes their results.
extends RefCounted

const Cleaner := preload("cleaner.gd")
const Errors := preload("errors.gd")
const Lines := preload("lines.gd")
const Match := preload("match.gd")
const Screen := preload("screen.gd")
const Sounds := preload("sounds.gd")
const StandIns := preload("stand_ins.gd")

const LAST_LOOK_SECONDS := 1.5
const PROGRESS_MSEC := 500  # of real time, between the lines that tell a slow match from one that hangs
## With these on, a path is ready after some real time, and agents avoid each other in no fixed order.
const THREADED_NAVIGATION := [
	"navigation/world/map_use_async_iterations",
	"navigation/world/region_use_async_iterations",
	"navigation/avoidance/thread_model/avoidance_use_multiple_threads",
]

var _tree: SceneTree
var _jobs: Array
var _plan: Dictionary
var _cleaner: Cleaner
var _played: Match
var _errors := Errors.new()
var _results := Lines.new(OS.get_environment("WORKBENCH_RESULTS"))
var _unwritten := {}  # a result waits until it is known whether this process can play another match
var _windowed := DisplayServer.get_name() != "headless"
var _in_real_time := _windowed and "--hurry" not in OS.get_cmdline_user_args()
var _regions := {}  # of navigation
var _frame_due := 0  # in microseconds


func _init(tree: SceneTree, jobs: Array, plan: Dictionary) -> void:
	_tree = tree
	_jobs = jobs
	_plan = plan
	OS.add_logger(_errors)
	for setting in THREADED_NAVIGATION:
		ProjectSettings.set_setting(setting, false)
	tree.node_added.connect(_on_added)
	StandIns.tree = tree
	StandIns.reads_pixels = plan.get("reads_pixels", false)
	StandIns.screen = null if _windowed else Screen.new(tree)
	StandIns.sounds = null if _in_real_time else Sounds.new(tree)
	_cleaner = Cleaner.new(tree, plan, int(jobs[0].seed))


## Called when the autoloads exist, and before they get into the tree.
func serve() -> void:
	var script := load(OS.get_cmdline_user_args()[0]) as Script
	_errors.keep()
	_errors.muted = true  # it also loads scripts that the game may never use
	_cleaner.remember(script)
	_errors.muted = false
	await _tree.process_frame
	StandIns.frame_seconds = _tree.root.get_process_delta_time() / Engine.time_scale
	_tree.process_frame.connect(_on_frame)
	if _windowed and not _in_real_time:
		DisplayServer.window_set_vsync_mode(DisplayServer.VSYNC_DISABLED)
	await _cleaner.prepare()
	await _play_all(script)
	_tree.quit()


## Something that a match left behind may have quit the game.
func close() -> void:
	_write_last()
	OS.remove_logger(_errors)
	StandIns.screen = null
	StandIns.sounds = null
	StandIns.unscaled_timers.clear()


func _play_all(script: Script) -> void:
	# The project's files were loaded with the first job's values, so a job with others needs another start.
	var jobs := _jobs.slice(0, _plan.get("jobs", _jobs.size()))
	for job: Dictionary in jobs:
		_unwritten = await _play(script, job)
		_unwritten.id = int(job.id)  # Godot reads every number as a float
		if job == jobs[-1] or _unwritten.has("fatal") or not await _cleaner.clean():
			break
		_write()
	_write_last()
	if _in_real_time:
		_tree.paused = true
		await _tree.create_timer(LAST_LOOK_SECONDS, true, false, true).timeout


func _play(script: Script, job: Dictionary) -> Dictionary:
	_errors.forget()
	StandIns.begin(int(job.seed))
	_cleaner.begin()
	var played: Match = script.new() as Match if script and script.can_instantiate() else null
	if not played:
		var advice := "%s must be a script that extends match.gd" % OS.get_cmdline_user_args()[0]
		return {"error": _errors.first if _errors.first else advice}
	_played = played
	_tree.root.add_child(played)
	played.run_begin(job, _plan, _cleaner.autoloads)
	var progress_due := 0
	while not (played.result or _errors.first or StandIns.obstacle):
		await _tree.physics_frame
		if not is_instance_valid(played):
			return {"error": "the game freed the match's node before the match was finished"}
		played.run_tick()
		if Time.get_ticks_msec() >= progress_due:
			progress_due = Time.get_ticks_msec() + PROGRESS_MSEC
			_results.write({"id": int(job.id), "progress": played.seconds})
	if StandIns.obstacle:
		return {"error": StandIns.obstacle, "fatal": true}
	return {"error": _errors.first} if _errors.first else played.result


func _on_added(node: Node) -> void:
	if node is NavigationRegion2D or node is NavigationRegion3D:
		_regions[node] = true
		node.tree_exited.connect(func() -> void: _regions.erase(node), CONNECT_ONE_SHOT)
	elif _windowed and (node is Camera3D or node is WorldEnvironment):
		# Depth of field draws a random number in every frame, which would make it another match.
		var attributes: CameraAttributes = node.attributes if node is Camera3D else node.camera_attributes
		if attributes is CameraAttributesPractical:
			attributes.dof_blur_far_enabled = false
			attributes.dof_blur_near_enabled = false


## A deferred call from a timer comes after all else in the frame, which is when a window is drawn.
func _on_frame() -> void:
	_tree.create_timer(0.0).timeout.connect(_end_frame, CONNECT_DEFERRED)


func _end_frame() -> void:
	StandIns.end_frame()
	_keep_time()


func _keep_time() -> void:
	# A bake that was not redirected, as from C#, runs in real time, and so the match does meanwhile.
	if _in_real_time or _regions and _regions.keys().any(func(region: Node) -> bool: return region.is_baking()):
		var now := Time.get_ticks_usec()
		_frame_due = maxi(now, _frame_due + roundi(StandIns.frame_seconds * 1e6))
		OS.delay_usec(_frame_due - now)


func _write_last() -> void:
	if _unwritten:
		if _unwritten.id != int(_jobs[-1].id):
			_unwritten.last = true
		_write()


func _write() -> void:
	_results.write(_unwritten)
	_unwritten = {}
