## The commands in game.toml start this script, and the argument after their `--` is the match script.
## It does what has to come before the project's own scripts are loaded. The game itself never loads it.
## A project may treat any warning as an error, so this script gives none, and turns them off for the others.
extends SceneTree

const VERSION: int = 4
const OLDEST_GODOT: int = 0x040500  # the first to tell scripts of errors

var _session: RefCounted


func _init() -> void:
	var plan_path: String = OS.get_environment("WORKBENCH_PLAN")
	var plan: Dictionary = JSON.parse_string(FileAccess.get_file_as_string(plan_path)) if plan_path else {}
	var is_live: bool = OS.has_environment("WORKBENCH_LIVE")
	var overlay: String = plan.get("overlay", "")
	var jobs: Array = FileAccess.get_file_as_string(OS.get_environment("WORKBENCH_JOBS")).split("\n", false)
	jobs = jobs.map(JSON.parse_string)
	ProjectSettings.set_setting("debug/gdscript/warnings/enable", false)
	ProjectSettings.set_setting("autoload/WorkbenchGuest", null)  # it is for games that the editor starts
	ProjectSettings.settings_changed.emit()
	if jobs.is_empty() or OS.get_cmdline_user_args().is_empty():
		printerr("This script is for the workbench to start: try `workbench check-game game.toml`.")
	elif Engine.get_version_info()["hex"] < OLDEST_GODOT:
		_refuse(jobs, "the add-on needs Godot 4.5 or later, and this is %s" % Engine.get_version_info()["string"])
	elif is_live and not OS.is_debug_build():
		_refuse(jobs, "a release build takes no live values")
	elif overlay and not ProjectSettings.load_resource_pack(overlay):
		_refuse(jobs, "this Godot cannot load %s" % overlay)
	else:
		var runner: Script = get_script()
		var addon: String = plan.get("addon", runner.resource_path.get_base_dir())
		var session: GDScript = load(addon.path_join("live/session.gd" if is_live else "session.gd"))
		_session = session.new(self, jobs, plan)


func _initialize() -> void:
	if _session:
		_session.call(&"serve")
		return
	while root.get_child_count():
		root.remove_child(root.get_child(0))  # an autoload
	quit(2)


func _finalize() -> void:
	if _session:
		_session.call(&"close")


func _refuse(jobs: Array, reason: String) -> void:
	var id: int = jobs[0]["id"]
	var results: FileAccess = FileAccess.open(OS.get_environment("WORKBENCH_RESULTS"), FileAccess.WRITE)
	results.call(&"store_line", JSON.stringify({"id": id, "error": reason, "fatal": true}))
