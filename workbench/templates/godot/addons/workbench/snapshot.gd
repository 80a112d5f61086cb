## Remembers the state of objects and of all that they hold, and puts it back in place.
## A script's state is its static variables and the resources that it has preloaded.
extends RefCounted

## These are large or many, and a change to them decides nothing.
const SKIPPED := ["Texture", "Mesh", "Font", "Theme", "StyleBox", "Shader", "Material", "InputEvent"]
const SAMPLES := [&"data", &"packet_sequence"]
const UNCOPIED := ["script", "resource_path"]
## An object with more properties is compared only when it has signalled a change.
const MANY := 200

## All the objects that it has come upon.
var objects := {}

var _values := {}  # of each object, by property
var _metadata := {}
var _connections := {}  # the callables of each signal
var _containers := []  # pairs of an array or dictionary and its shallow copy
var _unchanged := {}
var _enclosing := []  # the containers that are being added


func add(value: Variant) -> void:
	if value is Array or value is Dictionary:
		_add_container(value)
	elif typeof(value) == TYPE_OBJECT and is_instance_valid(value) and value not in objects:
		objects[value] = true
		if value is PackedScene:
			for held: Variant in value.get("_bundled").get("variants", []):
				add(held)
		elif value is Script:
			if value.resource_path.get_base_dir() == get_script().resource_path.get_base_dir():
				return  # the add-on's own
			add_properties(value, properties_of(value, PROPERTY_USAGE_SCRIPT_VARIABLE))
			add(value.get_base_script())
			for held: Variant in value.get_script_constant_map().values():
				add(held)
		elif not (value is MainLoop or value is Node and value.is_inside_tree()) and not SKIPPED.any(value.is_class):
			var properties := properties_of(value, PROPERTY_USAGE_SCRIPT_VARIABLE | PROPERTY_USAGE_STORAGE)
			if value is AudioStream:
				properties = properties.filter(func(each: StringName) -> bool: return each not in SAMPLES)
			if value is RandomNumberGenerator:
				properties = [&"seed", &"state"]
			add_properties(value, properties)
			add(value.get_script())
			if value.get_script():
				add_connections(value)


func add_properties(object: Object, properties: Array) -> void:
	objects[object] = true
	_values[object] = {}
	_metadata[object] = {}
	for property: StringName in properties:
		var value: Variant = object.get(property)
		_values[object][property] = _detached(value)
		add(value)
	for key in object.get_meta_list():
		_metadata[object][key] = object.get_meta(key)
	var changed := "settings_changed" if object == ProjectSettings else "changed"
	if properties.size() > MANY and object.has_signal(changed) and not object.get_script():
		_unchanged[object] = true
		object.connect(changed, _on_changed.bind(object))


func add_connections(object: Object) -> void:
	for described in object.get_signal_list():
		var emitted := Signal(object, described.name)
		_connections[emitted] = emitted.get_connections().map(func(each: Dictionary): return each.callable)


## Returns whether all is as it was.
func restore() -> bool:
	_disconnect()
	for pair: Array in _containers:
		if pair[0] != pair[1]:
			pair[0].assign(pair[1])
	return not _restore_objects() or not _restore_objects()


static func properties_of(object: Object, usage: int) -> Array:
	var names := []
	for property in object.get_property_list():
		if property.usage & usage and property.name not in UNCOPIED:
			names.append(StringName(property.name))
	return names


func _add_container(container: Variant) -> void:
	if _enclosing.any(func(each: Variant) -> bool: return is_same(each, container)):
		return
	_enclosing.append(container)
	if not container.is_read_only():
		_containers.append([container, container.duplicate()])
	for item: Variant in container.keys() + container.values() if container is Dictionary else container:
		if typeof(item) >= TYPE_OBJECT:
			add(item)
	_enclosing.pop_back()


## Returns whether any had changed.
func _restore_objects() -> bool:
	var changed := false
	for object: Variant in _values:
		if not is_instance_valid(object):
			return true
		if object in _unchanged:
			continue
		var values: Dictionary = _values[object]
		for property: StringName in values:
			var value: Variant = object.get(property)
			if not (is_same(value, values[property]) or [value] == [values[property]]):
				object.set(property, _detached(values[property]))
				changed = true
		for key: StringName in object.get_meta_list():
			object.set_meta(key, _metadata[object].get(key))  # null removes it
	return changed


## The engine's own connections come and go by themselves.
func _disconnect() -> void:
	for emitted: Signal in _connections:
		for connection: Dictionary in emitted.get_connections() if emitted.get_object() else []:
			if connection.callable not in _connections[emitted] and _is_scripted(connection.callable.get_object()):
				emitted.disconnect(connection.callable)


static func _is_scripted(target: Object) -> bool:
	return target and (target is Script or target.get_script() or target.is_class("GDScriptFunctionState"))


func _on_changed(object: Object) -> void:
	_unchanged.erase(object)


## Packed arrays are passed by reference too, and hold no objects.
static func _detached(value: Variant) -> Variant:
	return value.duplicate() if typeof(value) > TYPE_ARRAY else value
