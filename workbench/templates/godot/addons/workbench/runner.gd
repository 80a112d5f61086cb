## The commands in game.toml start this script, and the argument after their `--` is the match script.
## It does what has to come before the project's own scripts are loaded. The game itself never loads it.
extends SceneTree

const VERSION := 2
const OLDEST_GODOT := 0x040500  # the first to tell scripts of errors

var _session: RefCounted


func _init() -> void:
	var plan_path := OS.get_environment("WORKBENCH_PLAN")
	var plan: Dictionary = JSON.parse_string(FileAccess.get_file_as_string(plan_path)) if plan_path else {}
	var jobs := FileAccess.get_file_as_string(OS.get_environment("WORKBENCH_JOBS")).split("\n", false)
	if jobs.is_empty() or OS.get_cmdline_user_args().is_empty():
		printerr("This script is for the workbench to start: try `workbench check-game game.toml`.")
	elif Engine.get_version_info().hex < OLDEST_GODOT:
		_refuse(jobs[0], "the add-on needs Godot 4.5 or later, and this is %s" % Engine.get_version_info().string)
	elif plan.get("overlay") and not ProjectSettings.load_resource_pack(plan.overlay):
		_refuse(jobs[0], "this Godot cannot load %s" % plan.overlay)
	else:
		var addon: String = plan.get("addon", get_script().resource_path.get_base_dir())
		_session = load(addon.path_join("session.gd")).new(self, Array(jobs).map(JSON.parse_string), plan)


func _initialize() -> void:
	if _session:
		_session.serve()
		return
	for autoload in root.get_children():
		root.remove_child(autoload)
	quit(2)


func _finalize() -> void:
	if _session:
		_session.close()


func _refuse(job: String, reason: String) -> void:
	var result := {"id": int(JSON.parse_string(job).id), "error": reason, "fatal": true}
	FileAccess.open(OS.get_environment("WORKBENCH_RESULTS"), FileAccess.WRITE).store_line(JSON.stringify(result))
