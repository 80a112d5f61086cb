## Appends lines of JSON to the file from which the workbench reads results.
extends RefCounted

var _file: FileAccess


func _init(path: String) -> void:
	_file = FileAccess.open(path, FileAccess.READ_WRITE if FileAccess.file_exists(path) else FileAccess.WRITE)


func write(content: Dictionary) -> void:
	_file.seek_end()
	_file.store_line(JSON.stringify(content, "", false, true))
	_file.flush()
