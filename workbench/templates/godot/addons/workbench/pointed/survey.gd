## Tells the workbench what a project holds: its scenes and their nodes, and their signals, methods and numbers.
## No node gets into the tree, so the game does not start.
extends SceneTree

const Parameters := preload("../parameters.gd")

const DEEPEST := 5  # So many resources, arrays and dictionaries may lie around a number.
const MOST_ITEMS := 64
const AXES := {TYPE_VECTOR2: "xy", TYPE_VECTOR2I: "xy", TYPE_VECTOR3: "xyz", TYPE_VECTOR3I: "xyz"}
const LISTS := [TYPE_ARRAY, TYPE_PACKED_INT32_ARRAY, TYPE_PACKED_FLOAT32_ARRAY, TYPE_PACKED_FLOAT64_ARRAY]

var _types := {}
var _exported := []  # the exported values of each object with a script
var _loaded := []  # kept, so that what scenes share is loaded once
var _file := ""
var _root: Object  # of that file


func _init() -> void:
	ProjectSettings.set_setting("debug/gdscript/warnings/enable", false)
	ProjectSettings.settings_changed.emit()


func _initialize() -> void:
	var autoloads := {}
	for autoload in root.get_children():
		autoloads[autoload.name] = _nodes(autoload)
		root.remove_child(autoload)
	var files := {}
	var uids := {}
	var path := OS.get_environment("WORKBENCH_SURVEY")
	for file: String in JSON.parse_string(FileAccess.get_file_as_string(path)):
		_file = file
		_loaded.append(load("res://" + file))
		files[file] = _contents(_loaded[-1])
		uids[ResourceUID.id_to_text(ResourceLoader.get_resource_uid("res://" + file))] = file
	var main: String = ProjectSettings.get_setting("application/run/main_scene", "")
	var survey := {
		"main_scene": uids.get(main, main.trim_prefix("res://")),
		"actions": InputMap.get_actions(),
		"autoloads": autoloads,
		"files": files,
		"uids": uids,
		"types": _types,
		"exported": _exported,
	}
	FileAccess.open(path + ".answer", FileAccess.WRITE).store_string(JSON.stringify(survey, "", false, true))
	quit()


## It is empty for a file that does not load.
func _contents(loaded: Resource) -> Array:
	if loaded is PackedScene:
		var scene: Node = loaded.instantiate()
		_root = scene
		if not scene:
			return []
		var nodes := _nodes(scene)
		scene.free()
		return nodes
	if loaded is Script:
		return [_script(loaded)] if loaded.get_instance_base_type() else []
	return [_object(loaded, ".")] if loaded else []


## Only an object of a script has its variables, and one cannot be made of every script.
func _script(script: Script) -> Dictionary:
	var base := script.get_instance_base_type()
	var type := _type(base, script)
	# The _init of another class may be a tool's whole work.
	var is_plain := ClassDB.is_parent_class(base, "Node") or ClassDB.is_parent_class(base, "Resource")
	is_plain = is_plain or (base == "RefCounted" and "_init" not in _types[type].methods)
	var numbers := _constants(script)
	if is_plain and script.can_instantiate() and not (script.is_abstract() or _types[type].methods.get("_init")):
		var object: Object = script.new()
		numbers += _numbers(object, []) if object else []
	return {"path": ".", "type": type, "numbers": numbers}


func _nodes(scene: Node) -> Array:
	var found := []
	for node: Node in [scene] + scene.find_children("*", "", true, false):
		var links := []
		for each in node.get_signal_list():
			for link in node.get_signal_connection_list(each.name):
				if link.flags & CONNECT_PERSIST:
					links.append([each.name, link.callable.get_method()])
		found.append(_object(node, scene.get_path_to(node)).merged({
			"name": node.name,
			"instance": node.scene_file_path.trim_prefix("res://"),
			"is_unique": node.unique_name_in_owner,
			"is_hidden": node.get("visible") is bool and not node.visible,
			"text": node.text if node is Button else "",
			"groups": node.get_groups(),
			"links": links,
		}))
	return found


func _object(object: Object, path: String) -> Dictionary:
	var script: Script = object.get_script()
	return {"path": path, "type": _type(object.get_class(), script), "numbers": _numbers(object, [])}


## Describes a class with a script once, and returns the key of that.
func _type(engine_class: String, script: Script) -> String:
	var key := "%s %s" % [engine_class, script.get_instance_id() if script else ""]
	if key in _types:
		return key
	var classes := [engine_class]
	while ClassDB.class_exists(classes[-1]) and ClassDB.get_parent_class(classes[-1]):
		classes.append(ClassDB.get_parent_class(classes[-1]))
	var type := {"classes": classes, "scripts": [], "signals": [], "methods": {}, "variables": {}, "exports": []}
	if script:
		type.signals = script.get_script_signal_list().map(_name)
		for method in script.get_script_method_list():
			type.methods[method.name] = method.args.size() - method.default_args.size()
		for property in script.get_script_property_list():
			if property.usage & PROPERTY_USAGE_SCRIPT_VARIABLE:
				type.variables[property.name] = type_string(property.type)
	while script:
		type.exports = _exports(script) + type.exports
		type.scripts.append(script.resource_path.trim_prefix("res://"))
		for constant: String in script.get_script_constant_map():
			type.variables[constant] = "const"
		script = script.get_base_script()
	if not type.scripts and ClassDB.class_exists(engine_class):
		type.signals = ClassDB.class_get_signal_list(engine_class).map(_name)
		for method in ClassDB.class_get_method_list(engine_class):
			type.methods[method.name] = method.args.size() - method.default_args.size()
		type.numbers = []
		for property in ClassDB.class_get_property_list(engine_class):
			type.variables[property.name] = type_string(property.type)
			if property.usage & PROPERTY_USAGE_STORAGE:
				var usual: Variant = ClassDB.class_get_property_default_value(engine_class, property.name)
				type.numbers += _within(usual, _about(property, "engine", [property.name]))
	elif type.scripts:
		_type(engine_class, null)
	_types[key] = type
	return key


## Lists those of its script, and the few of the engine's that bear on play. Its class's type has the others.
func _numbers(object: Object, path: Array) -> Array:
	var found := []
	var bears_on_play := object is Timer or object is Shape2D or object is Shape3D
	if not (object.get_script() or bears_on_play or object is CollisionShape2D or object is CollisionShape3D):
		return found
	var exported := {}
	for property in object.get_property_list():
		var is_own: bool = property.usage & PROPERTY_USAGE_SCRIPT_VARIABLE
		var is_stored: bool = property.usage & PROPERTY_USAGE_STORAGE
		if is_own or property.name in ["wait_time", "shape", "radius", "height", "size"] and is_stored:
			var origin := "engine" if not is_own else "export" if is_stored else "variable"
			var value: Variant = object.get(property.name)
			found += _within(value, _about(property, origin, path + [property.name]))
			if origin == "export" and _is_plain(value):
				exported[property.name] = value
	if exported and _file:
		var scripts: Array = _types[_type(object.get_class(), object.get_script())].scripts
		_exported.append({"file": _file, "scripts": scripts, "is_root": object == _root, "values": exported})
	return found


## Lists those that the script itself declares, and not one that it extends.
func _exports(script: Script) -> Array:
	var found := []
	var group := {"name": "", "hint_string": ""}
	var inherited: Array = script.get_base_script().get_script_property_list() if script.get_base_script() else []
	for property in script.get_script_property_list():
		if property in inherited:
			continue
		if property.usage & (PROPERTY_USAGE_GROUP | PROPERTY_USAGE_CATEGORY):
			var is_file: bool = property.hint_string == script.resource_path
			group = {"name": "", "hint_string": ""} if is_file else property
		elif property.usage & PROPERTY_USAGE_SCRIPT_VARIABLE and property.usage & PROPERTY_USAGE_STORAGE:
			found.append({
				"name": property.name,
				"group": group.name if property.name.begins_with(group.hint_string) else "",
				"range": property.hint_string if property.hint == PROPERTY_HINT_RANGE else "",
				"options": Parameters._options(property),
				"is_enum": property.usage & PROPERTY_USAGE_CLASS_IS_ENUM != 0 or property.type == TYPE_ARRAY,
				"is_special": property.hint not in [PROPERTY_HINT_NONE, PROPERTY_HINT_RANGE, PROPERTY_HINT_EXP_EASING],
			})
	return found


static func _is_plain(value: Variant) -> bool:
	if value is Array:
		return value.size() <= MOST_ITEMS and value.all(func(item: Variant) -> bool: return item is int)
	return value is bool or value is int or value is String or (value is float and is_finite(value))


func _constants(script: Script) -> Array:
	var found := []
	var constants := script.get_script_constant_map()
	for constant: String in constants:
		if constants[constant] is not Object:
			found += _within(constants[constant], {"path": [constant], "origin": "constant"})
	return found


func _within(value: Variant, about: Dictionary) -> Array:
	if value is bool or value is int or (value is float and is_finite(value)):
		return [about.merged({"value": value})]
	if about.path.size() > DEEPEST:
		return []
	if typeof(value) == TYPE_OBJECT:
		# A resource with a file of its own is surveyed there.
		var is_inner: bool = is_instance_valid(value) and value is Resource and value.is_built_in()
		return _numbers(value, about.path) if is_inner else []
	var keys := []
	if typeof(value) in AXES:
		keys = Array(AXES[typeof(value)].split())
	elif typeof(value) in LISTS:
		keys = range(value.size())
	elif value is Dictionary:
		keys = value.keys()
	var found := []
	for key: Variant in keys.slice(0, MOST_ITEMS):
		found += _within(value[key], {"path": about.path + [str(key)], "origin": about.origin})
	return found


static func _about(property: Dictionary, origin: String, path: Array) -> Dictionary:
	var hints := {PROPERTY_HINT_RANGE: "range", PROPERTY_HINT_ENUM: "options"}
	var about := {"path": path, "origin": origin}
	if property.hint in hints:
		about[hints[property.hint]] = property.hint_string
	return about


static func _name(member: Dictionary) -> String:
	return member.name
