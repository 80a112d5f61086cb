## Keeps a game that saves into res:// from changing the project. What it writes goes to a copy in the match's
## own user://, from which it is read back until the match is over.
extends RefCounted

const COPIES := "user://.project/"


static func open(path: String, flags: FileAccess.ModeFlags) -> FileAccess:
	return FileAccess.open(_to_read(path) if flags == FileAccess.READ else _to_write(path), flags)


static func open_compressed(path: String, flags: FileAccess.ModeFlags, mode := FileAccess.COMPRESSION_FASTLZ) -> FileAccess:
	return FileAccess.open_compressed(_to_read(path) if flags == FileAccess.READ else _to_write(path), flags, mode)


static func open_encrypted_with_pass(path: String, flags: FileAccess.ModeFlags, password: String) -> FileAccess:
	var copy := _to_read(path) if flags == FileAccess.READ else _to_write(path)
	return FileAccess.open_encrypted_with_pass(copy, flags, password)


static func file_exists(path: String) -> bool:
	return FileAccess.file_exists(_to_read(path))


static func get_file_as_string(path: String) -> String:
	return FileAccess.get_file_as_string(_to_read(path))


static func get_file_as_bytes(path: String) -> PackedByteArray:
	return FileAccess.get_file_as_bytes(_to_read(path))


static func remove_absolute(path: String) -> Error:
	return DirAccess.remove_absolute(_to_write(path))


static func load_config(config: ConfigFile, path: String) -> Error:
	return config.load(_to_read(path))


static func save_config(config: ConfigFile, path: String) -> Error:
	return config.save(_to_write(path))


## `load` would not find a copy, but it gives the very resource for as long as the game holds that.
static func save_resource(resource: Resource, path := "", flags := 0) -> Error:
	var is_the_projects := _copy_of(path if path else resource.resource_path) != ""
	return OK if is_the_projects else ResourceSaver.save(resource, path, flags)


## Godot reads settings only as it starts.
static func save_settings(_path := "") -> Error:
	return OK


static func _to_read(path: String) -> String:
	var copy := _copy_of(path)
	return copy if copy and FileAccess.file_exists(copy) else path


static func _to_write(path: String) -> String:
	var copy := _copy_of(path)
	if copy and not FileAccess.file_exists(copy):
		DirAccess.make_dir_recursive_absolute(copy.get_base_dir())
		if FileAccess.file_exists(path):
			DirAccess.copy_absolute(path, copy)
	return copy if copy else path


## Empty for a path outside the project.
static func _copy_of(path: String) -> String:
	var local := ProjectSettings.localize_path(ResourceUID.ensure_path(path))
	return COPIES + local.trim_prefix("res://") if local.begins_with("res://") else ""
