## Sets the values that game.toml points at in a running game, for what is alive and for what is made later.
## It sets only the places in the plan, whatever an order says.
extends RefCounted

const Places := preload("../places.gd")
const Sliders := preload("../sliders.gd")

var _tree: SceneTree
var _places: Dictionary
var _values := {}
var _homes := {}
var _written := {}  # which properties each scene gives to each of its nodes
var _containers := {}  # the properties of each script or class that may hold a resource
var _loaded := []  # Godot would read a file afresh once nothing referred to it.


func _init(tree: SceneTree, places: Dictionary) -> void:
	_tree = tree
	_places = places
	for key: String in places:
		_values[key] = str_to_var(places[key].first)
		_loaded.append(load("res://" + places[key].file))
		_homes["res://%s:%s:%s" % [places[key].file, places[key].node, places[key].path[0]]] = true


## Comes before a match, since the clean-up after the last has put some values back.
func renew(order: Dictionary) -> void:
	for key: String in _places:
		var place: Dictionary = _places[key]
		var wanted: Variant = _wanted(order, key)
		if place.stated or not (is_same(wanted, _values[key]) and is_same(wanted, str_to_var(place.first))):
			_put(key, wanted)
		if _is_of_resource(place):  # A copy of the resource takes this mark with it.
			_resource_at(place).set_meta(place.slot, true)


func change(order: Dictionary) -> void:
	var changed := _places.keys().filter(func(key: String) -> bool: return not is_same(_wanted(order, key), _values[key]))
	var nodes: Array = _tree.root.find_children("*", "", true, false) if changed else []
	for key: String in changed:
		var wanted: Variant = _wanted(order, key)
		for holder: Object in _holders(_places[key], nodes):
			Sliders.drag(holder, _places[key].path, _values[key], wanted)
		_put(key, wanted)
	# A place that has inherited its value so far must keep that value.
	for key: String in _places:
		var is_akin := func(other: String) -> bool: return _places[other].path[0] == _places[key].path[0]
		if _places[key].stated and key not in changed and changed.any(is_akin):
			_put(key, _values[key])


## The scripts of a game from the editor have no slots, so each new node is brought up to date as it comes.
func catch_up(node: Node) -> void:
	for key: String in _places:
		var place: Dictionary = _places[key]
		if place.file.ends_with(".gd"):
			for holder: Object in _holders(place, [node]):
				if not holder.has_meta(place.slot):  # It may be shared, a duplicate, or back in the tree.
					holder.set_meta(place.slot, true)
					Sliders.drag(holder, place.path, str_to_var(place.first), _values[key])


func _wanted(order: Dictionary, key: String) -> Variant:
	var codes: Dictionary = order.get("places", {})
	var code: String = codes.get(key, "")
	return str_to_var(code) if code.is_valid_float() or code in ["true", "false"] else _values[key]


func _put(key: String, value: Variant) -> void:
	var place: Dictionary = _places[key]
	_values[key] = value
	if place.file.ends_with(".gd") and not place.static:
		Engine.set_meta(place.slot, value)
	else:
		Places.put("res://" + place.file, place.node, place.path, value)


## Those of the nodes, and of the resources in them, that took the value from this place.
func _holders(place: Dictionary, nodes: Array) -> Array:
	if place.static:
		return []
	var file: String = "res://" + place.file
	if _is_of_resource(place):
		var original := _resource_at(place)
		return _resources_in(nodes).filter(func(each: Resource) -> bool: return each.has_meta(place.slot) and each != original)
	var property: StringName = place.path[0]
	if not file.ends_with(".gd"):
		var home := "%s:%s" % [file, place.node]
		return nodes.filter(func(node: Node) -> bool: return property in node and _source(node, property) == home)
	var script := load(file) as Script
	if ClassDB.is_parent_class(script.get_instance_base_type(), "Resource"):
		var default: Variant = Engine.get_meta(place.slot, str_to_var(place.first))
		return _resources_in(nodes).filter(func(each: Resource) -> bool:
			return is_instance_of(each, script) and is_same(each.get(property), default))
	return nodes.filter(func(node: Node) -> bool: return is_instance_of(node, script) and not _source(node, property))


## Returns FILE:NODE of the scene that has the last word on the node's property, or "" if none sets it.
## A slider's place counts as setting it, whatever its file says.
func _source(node: Node, property: StringName) -> String:
	var roots: Array[Node] = []
	var inner := node
	while inner:
		if inner.scene_file_path:
			roots.push_front(inner)
		inner = inner.owner
	for root in roots:
		var path := str(root.get_path_to(node))
		var layers := _layers_of(root.scene_file_path)
		for file: String in layers:
			if "%s:%s:%s" % [file, path, property] in _homes or property in layers[file].get(path, []):
				return "%s:%s" % [file, path]
	return ""


## The scene comes first, and then each that it inherits from.
func _layers_of(scene: String) -> Dictionary:
	if scene not in _written:
		_written[scene] = {}
		var state: SceneState = load(scene).get_state()
		while state:
			var nodes: Dictionary = _written[scene].get_or_add(state.get_path(), {})
			for at in state.get_node_count():
				var names := range(state.get_node_property_count(at)).map(func(each: int) -> StringName:
					return state.get_node_property_name(at, each))
				nodes[str(state.get_node_path(at)).trim_prefix("./")] = names
			state = state.get_base_scene_state()
	return _written[scene]


## The resources in the nodes' properties, also in arrays, in dictionaries and in each other.
func _resources_in(nodes: Array) -> Array:
	var found := {}
	var waiting := [] + nodes
	while waiting:
		var holder: Variant = waiting.pop_back()
		var held: Array = holder if holder is Array else holder.values() if holder is Dictionary else _held_by(holder)
		for value: Variant in held:
			if (value is Array or value is Dictionary) and holder is Object:  # Deeper ones may hold each other.
				waiting.append(value)
			elif is_instance_valid(value) and value is Resource and value not in found:
				found[value] = true
				waiting.append(value)
	return found.keys()


func _held_by(object: Object) -> Array:
	var kind: Variant = object.get_script() if object.get_script() else object.get_class()
	if kind not in _containers:
		var can_hold := func(property: Dictionary) -> bool:
			var is_own: bool = property.usage & PROPERTY_USAGE_SCRIPT_VARIABLE
			return property.type in [TYPE_NIL, TYPE_OBJECT, TYPE_ARRAY, TYPE_DICTIONARY] if is_own else property.name == "shape"
		_containers[kind] = object.get_property_list().filter(can_hold).map(func(each: Dictionary) -> String: return each.name)
	return _containers[kind].map(object.get)


static func _resource_at(place: Dictionary) -> Resource:
	return load("res://" + place.file + (place.node if place.node.begins_with("::") else ""))


static func _is_of_resource(place: Dictionary) -> bool:
	return place.file.ends_with(".tres") or place.node.begins_with("::")
