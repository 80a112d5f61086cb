## Notices script errors. Godot only prints them and carries on, so a broken match would never end,
## or would end with a result that means nothing. It needs Godot 4.5.
extends Logger

const CLASS_CACHE := "res://.godot/global_script_class_cache.cfg"

## The first error of this match, with its file and line.
var first := ""

var _lasting := false


## A script that does not compile is reported once, but spoils every match.
func forget() -> void:
	if not _lasting:
		first = ""


func _log_error(
	_function: String, file: String, line: int, code: String, rationale: String,
	_editor_notify: bool, error_type: int, _backtraces: Array[ScriptBacktrace],
) -> void:
	if error_type != ERROR_TYPE_SCRIPT or _lasting:
		return
	var message := rationale if rationale else code
	_lasting = message.begins_with("Parse Error") or message.begins_with("Compile Error")
	if _lasting or not first:
		first = "%s:%d: %s" % [file, line, message]
	if _lasting and not FileAccess.file_exists(CLASS_CACHE):
		first += " (If the editor has never opened this project, run `godot --headless --import` in it.)"
