## Leaves nothing of one match for the next. Where it cannot, it says so, and the workbench starts Godot again.
extends RefCounted

const Autoloads := preload("autoloads.gd")
const Snapshot := preload("snapshot.gd")
const StandIns := preload("stand_ins.gd")

## A frame at this time scale runs out every timer that heeds it.
const FOREVER := 1e9
## The cleaner replaces these itself, or they belong to the desktop.
const UNKEPT := [
	&"script", &"_session", &"world_2d", &"world_3d", &"position", &"size", &"mode", &"current_screen",
	&"root", &"current_scene", &"edited_scene_root", &"print_to_stdout", &"print_error_messages",
]

var autoloads: Autoloads
var keeps_window := false  ## as a person has arranged it
var keeps_input := false  ## A person's hand stays on the keys from one match to the next.

var _tree: SceneTree
var _plan: Dictionary
var _snapshot := Snapshot.new()
var _reusable: bool  # whether this process can play more than one match
var _next_roll: int  # of the global generator, unless loading has used it
var _user_folder: String
var _shaders := OS.get_user_data_dir().path_join("shader_cache")  # in the real user://
var _unloaded_scripts: Array
var _unloaded_resources: Array
var _lasting_orphans: Array
var _buses := AudioServer.generate_bus_layout()
var _locale := TranslationServer.get_locale()
var _held := {}  # the last input event of each key, button, axis and action


func _init(tree: SceneTree, plan: Dictionary, first_seed: int) -> void:
	_tree = tree
	_plan = plan
	_reusable = not plan.get("one_match")
	_unloaded_scripts = plan.get("scripts", [])
	_unloaded_resources = plan.get("resources", [])
	# Godot works out user:// from one of these at each use, on Linux, macOS and Windows.
	var home := OS.get_environment("WORKBENCH_RESULTS") + ".user"
	OS.set_environment({"Windows": "APPDATA", "macOS": "HOME"}.get(OS.get_name(), "XDG_DATA_HOME"), home)
	_user_folder = OS.get_user_data_dir()
	if not _user_folder.simplify_path().begins_with(home.simplify_path()):
		StandIns.obstacle = "matches cannot be given a user:// of their own, and could overwrite %s" % _user_folder
		_user_folder = home
	DirAccess.make_dir_recursive_absolute(_user_folder)
	_link_shaders()
	_load_dice(first_seed)


## Notes how things are before any match.
func remember(match_script: Script) -> void:
	autoloads = Autoloads.new(_tree.root)
	var is_the_games := func(path: String) -> bool: return not path.begins_with("res://addons/")
	var with_statics: Array = _plan.get("with_statics", []).filter(is_the_games).map(load) if _reusable else []
	_reusable = _reusable and autoloads.can_be_renewed()
	_reusable = _reusable and randi() == _next_roll  # what was drawn in loading would stay for every match
	if _reusable:
		autoloads.strip()
		_snapshot.add([match_script] + with_statics + autoloads.sources)
		for path in _newly_loaded(_unloaded_scripts) + _newly_loaded(_unloaded_resources):
			_snapshot.add(load(path))


## Comes before the first match, with the tree running.
func prepare() -> void:
	_tree.root.window_input.connect(_on_input)
	_lasting_orphans = Node.get_orphan_node_ids()
	_resize_window()
	if _reusable:
		for object: Object in [Engine, ProjectSettings, Input, _tree, _tree.root, _tree.get_multiplayer()]:
			var properties := object.get_property_list().filter(_is_kept).map(func(each: Dictionary): return each.name)
			_snapshot.add_properties(object, properties)
			_snapshot.add_connections(object)
		_snapshot.add_connections(RenderingServer)
		_empty(_user_folder)  # of what the autoloads wrote as Godot made them
		_link_shaders()
	await _reach_first_step()


## Comes first in a match, once the dice are seeded.
func begin() -> void:
	if _reusable:
		for generator: Object in _snapshot.objects.keys().filter(_is_randomized):
			StandIns.randomize_of(generator)
		autoloads.renew()
	autoloads.enter(false)


## Returns whether another match can be played.
func clean() -> bool:
	if not (_reusable and _clear_tree() and _snapshot.restore()):
		return false
	await _run_out_timers()
	if not (_clear_tree() and _remember_late_loads() and _snapshot.restore()):
		return false
	if _plan.get("input_map", true):
		InputMap.load_from_project_settings()
	if StandIns.sounds:
		StandIns.sounds.reset()
	AudioServer.set_bus_layout(_buses)
	TranslationServer.set_locale(_locale)
	PhysicsServer2D.set_active(true)
	PhysicsServer3D.set_active(true)
	_empty(_user_folder)
	_link_shaders()
	if not keeps_window:
		_resize_window()
	await _reach_first_step()
	return true


## Every match starts at the first physics step of a frame, in new worlds.
func _reach_first_step() -> void:
	await _tree.process_frame
	await _tree.physics_frame
	StandIns.pointer = Vector2.ZERO
	# A used physics space solves contacts in another order, and so rounds differently.
	var _held_until_replaced := _tree.root.world_3d  # or else Godot complains that it is gone
	_tree.root.world_2d = World2D.new()
	_tree.root.world_3d = World3D.new()


func _clear_tree() -> bool:
	var children := _tree.root.get_children()
	children.reverse()  # as when a game quits
	for node: Variant in children:
		if is_instance_valid(node) and not autoloads.has(node):
			node.free()
	var all_stripped := autoloads.strip()
	for tween in _tree.get_processed_tweens():
		tween.kill()
	if not keeps_input:
		_release_input()
	return all_stripped


## Godot has no list of its timers. What they do now, they do to an empty tree.
func _run_out_timers() -> void:
	for timer in StandIns.unscaled_timers:
		timer.time_left = 0.0
	StandIns.unscaled_timers.clear()
	Engine.time_scale = FOREVER
	await _tree.process_frame
	await _tree.physics_frame
	await _tree.process_frame
	Engine.time_scale = 1.0
	await _tree.physics_frame
	for id in Node.get_orphan_node_ids():  # such as a pool of bullets
		var orphan: Node = instance_from_id(id)
		if orphan and id not in _lasting_orphans and not orphan.get_parent():
			orphan.free()


## A script that a match has loaded stays loaded, and so may a resource, as the match left it.
## Returns whether they are as on disk again.
func _remember_late_loads() -> bool:
	var scripts := _newly_loaded(_unloaded_scripts)
	var resources := _newly_loaded(_unloaded_resources)
	if not (scripts or resources):
		return true
	if scripts.any(func(path: String) -> bool: return path in _plan.with_statics):
		return false
	_load_dice(0)
	for path in resources:
		var used := load(path)
		var fresh := ResourceLoader.load(path, "", ResourceLoader.CACHE_MODE_IGNORE)
		for key in used.get_meta_list():
			used.remove_meta(key)
		for property: StringName in Snapshot.properties_of(fresh, PROPERTY_USAGE_STORAGE | PROPERTY_USAGE_SCRIPT_VARIABLE):
			used.set(property, fresh.get(property))
	var generators := _snapshot.objects.keys().filter(_is_randomized).size()
	for path in scripts + resources:
		_snapshot.add(load(path))
	return randi() == _next_roll and _snapshot.objects.keys().filter(_is_randomized).size() == generators


## Without its compiled shaders, a game in a window would stutter at each new effect.
func _link_shaders() -> void:
	if DisplayServer.get_name() != "headless" and DirAccess.dir_exists_absolute(_shaders):
		DirAccess.open(_user_folder).create_link(_shaders, _user_folder.path_join("shader_cache"))


func _load_dice(number: int) -> void:
	StandIns.begin(~number)
	_next_roll = randi()
	StandIns.begin(~number)


func _on_input(event: InputEvent) -> void:
	if event is InputEventMouse:
		StandIns.pointer = event.position
	if "pressed" in event or event is InputEventJoypadMotion:
		var parts := ["device", "keycode", "physical_keycode", "button_index", "axis", "action", "index"]
		_held[parts.map(event.get) + [event.get_class()]] = event.duplicate()


func _release_input() -> void:
	Input.flush_buffered_events()
	for event: InputEvent in _held.values():
		event.set("pressed", false)
		event.set("axis_value", 0.0)
		Input.parse_input_event(event)
	Input.flush_buffered_events()
	_held.clear()
	for action in InputMap.get_actions() if Input.is_anything_pressed() else []:
		Input.action_release(action)


## Without a window Godot has a tiny one, and a full screen would differ between machines.
func _resize_window() -> void:
	var size := Vector2i.ZERO
	for axis in 2:
		var dimension: String = ["width", "height"][axis]
		var chosen: int = ProjectSettings.get_setting("display/window/size/window_%s_override" % dimension)
		size[axis] = chosen if chosen else ProjectSettings.get_setting("display/window/size/viewport_" + dimension)
	_tree.root.mode = Window.MODE_WINDOWED
	_tree.root.size = size
	_tree.root.propagate_notification(Node.NOTIFICATION_WM_MOUSE_ENTER)


static func _is_kept(property: Dictionary) -> bool:
	return property.type != TYPE_NIL and property.name not in UNKEPT and not property.name.begins_with("input/")


static func _is_randomized(object: Variant) -> bool:
	return is_instance_valid(object) and StandIns.is_randomized(object)


## Takes them out of `paths`.
static func _newly_loaded(paths: Array) -> Array:
	var loaded := paths.filter(ResourceLoader.has_cached)
	if loaded:
		paths.assign(paths.filter(func(path: String) -> bool: return not ResourceLoader.has_cached(path)))
	return loaded


static func _empty(folder: String) -> void:
	var directory := DirAccess.open(folder)
	directory.include_hidden = true
	for name in directory.get_directories():
		if not directory.is_link(name):
			_empty(folder.path_join(name))
		directory.remove(name)
	for name in directory.get_files():
		directory.remove(name)
