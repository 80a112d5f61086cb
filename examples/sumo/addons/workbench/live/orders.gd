## Reads the workbench's orders as it appends them to a file. docs/programs.md in its manual describes them.
extends RefCounted

const SILENCE_MSEC := 5000  # It writes a line every second, for as long as it runs.

var last := {}
var is_silent: bool:
	get:
		return Time.get_ticks_msec() > _read_at + SILENCE_MSEC

var _file: FileAccess
var _read := 0  # bytes
var _read_at := 0
var _line := ""


func _init(path: String) -> void:
	_file = FileAccess.open(path, FileAccess.READ)
	poll()


## Returns whether there is a new order.
func poll() -> bool:
	var length := _file.get_length()
	if length <= _read:
		return false
	_file.seek(_read)
	var lines := Array((_line + _file.get_buffer(length - _read).get_string_from_ascii()).split("\n"))
	_read = length
	_read_at = Time.get_ticks_msec()
	_line = lines.pop_back()
	var newest := lines.rfind_custom(func(line: String) -> bool: return line != "")
	if newest >= 0:
		last = JSON.parse_string(lines[newest])
	return newest >= 0
