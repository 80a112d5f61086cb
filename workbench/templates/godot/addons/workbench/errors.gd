## Notices the errors of the game's code: script errors, push_error and C# exceptions. Godot only prints them
## and carries on, so a broken match would never end, or would end with a result that means nothing.
## The engine's own complaints, such as a signal connected twice, are as harmless here as for a player.
extends Logger

const CLASS_CACHE := "res://.godot/global_script_class_cache.cfg"
# Godot copies all output to a log file, with which a game in an endless loop would fill the disk.
const MOST_CHARACTERS := 4_000_000
const MOST_ERRORS := 10_000

## The first error of this match, with its file and line.
var first := ""
var muted := false

var _lasting := false
var _characters := 0
var _errors := 0


## A script that does not compile is reported once, but spoils every match.
func forget() -> void:
	if not _lasting:
		first = ""
	_errors = 0
	Engine.print_error_messages = true


## So does an error in loading the game.
func keep() -> void:
	_lasting = not first.is_empty()


func _log_message(message: String, _error: bool) -> void:
	_characters += message.length()
	if _characters > MOST_CHARACTERS:
		Engine.print_to_stdout = false


func _log_error(
	function: String, file: String, line: int, code: String, rationale: String,
	_editor_notify: bool, error_type: int, backtraces: Array[ScriptBacktrace],
) -> void:
	_errors += 1
	if _errors > MOST_ERRORS and first:
		Engine.print_error_messages = false
	var message := rationale if rationale else code
	var is_pushed := error_type == ERROR_TYPE_ERROR and (function == "push_error" or _is_of_csharp(file, message))
	if muted or _lasting or not (is_pushed or error_type == ERROR_TYPE_SCRIPT):
		return
	for backtrace in backtraces if function == "push_error" else []:
		if not backtrace.is_empty():
			file = backtrace.get_frame_file(0)
			line = backtrace.get_frame_line(0)
	_lasting = message.begins_with("Parse Error") or message.begins_with("Compile Error")
	if _lasting or not first:
		first = "%s:%d: %s" % [file, line, message]
	if _lasting and not FileAccess.file_exists(CLASS_CACHE):
		first += " (If the editor has never opened this project, run `godot --headless --import` in it.)"


## C# names its own file, or none if it was built without symbols. The engine's files are C++.
static func _is_of_csharp(file: String, message: String) -> bool:
	return file.get_extension() in ["cs", ""] or "Cannot instantiate C# script" in message
