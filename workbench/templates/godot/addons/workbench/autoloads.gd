## Gives each match autoloads as new as at the game's launch. Scripts are bound to the very nodes that Godot
## made, so each node stays, and gets new variables, properties, children and connections.
extends RefCounted

const Snapshot := preload("snapshot.gd")

var _root: Window
var _nodes: Array
var _names: Array[StringName]
## The scene or the script of each.
var sources: Array[Resource]


## Takes them out of the tree before they have been ready.
func _init(root: Window) -> void:
	_root = root
	_nodes.assign(root.get_children())
	for node: Node in _nodes:
		_names.append(node.name)
		sources.append(load(node.scene_file_path) if node.scene_file_path else node.get_script())
		root.remove_child(node)


func has(node: Node) -> bool:
	return node in _nodes


## The state of an extension's class is out of reach.
func can_be_renewed() -> bool:
	return _nodes.all(func(node: Node) -> bool: return ClassDB.class_get_api_type(node.get_class()) == ClassDB.API_CORE)


## Unless `all` are asked for, those that look for the game's scene as they get ready have to wait for it.
## So do those that use one which waits.
func enter(all: bool) -> void:
	var awaited := [r"current_scene|nodes?_in_group\(|root\.get_child|/root/(?!(?:%s)\b)" % "|".join(_names)]
	var place := 0
	for node: Node in _nodes.filter(is_instance_valid):
		if not node.get_parent():
			if not all and RegEx.create_from_string("|".join(awaited)).search(_code_of_ready(node.get_script())):
				awaited.append(r"\b%s\b" % node.name)
				continue
			if all:  # its _ready may take the last child of the root for the scene
				node.tree_entered.connect(_root.move_child.bind(node, place), CONNECT_ONE_SHOT)
			_root.add_child(node)
		if node.get_parent() == _root:
			if all:
				_root.move_child(node, place)
			place += 1


## Returns whether they are all still there to be renewed.
func strip() -> bool:
	for index in range(_nodes.size() - 1, -1, -1):
		if not is_instance_valid(_nodes[index]) or _nodes[index].is_queued_for_deletion():
			return false
		_strip(_nodes[index])
	return true


func renew() -> void:
	for index in _nodes.size():
		var node: Node = _nodes[index]
		if sources[index] is PackedScene:
			_take_over(node, sources[index].instantiate())
		else:
			_take_over(node, ClassDB.instantiate(node.get_class()))
			node.set_script(sources[index])
		node.name = _names[index]
		node.request_ready()


func _strip(node: Node) -> void:
	if node.get_parent():
		node.get_parent().remove_child(node)
	var script: Script = node.get_script()
	for property: StringName in _variables_of(script) if script else []:
		if is_same(script.get(property), node):
			script.set(property, null)  # as in `static var instance`
	for child in node.get_children():
		if is_instance_valid(child):
			child.free()
	for connection in _connections_of(node):
		if connection.signal.is_connected(connection.callable) and not _is_the_engines(connection.callable):
			connection.signal.disconnect(connection.callable)
	node.set_script(null)
	for group in node.get_groups():
		node.remove_from_group(group)
	for key in node.get_meta_list():
		node.remove_meta(key)
	for setter in ["set_process", "set_physics_process", "set_process_input", "set_process_unhandled_input"]:
		node.call(setter, false)
	if node.has_method("stop"):
		node.stop()  # a timer, a sound or an animation


## Moves all that `fresh` has to `node`, and frees it.
func _take_over(node: Node, fresh: Node) -> void:
	var owned := fresh.find_children("*", "", true, false).filter(func(each: Node) -> bool: return each.owner == fresh)
	node.set_script(fresh.get_script())
	for child in fresh.get_children():
		if child in owned:
			child.owner = null
			fresh.remove_child(child)
			node.add_child(child)
	for property: StringName in Snapshot.properties_of(fresh, PROPERTY_USAGE_STORAGE):
		if not is_same(node.get(property), fresh.get(property)):
			node.set(property, fresh.get(property))
	for each: Node in owned:
		each.owner = node
		for property: StringName in _variables_of(each) if each.get_script() else []:
			if is_same(each.get(property), fresh):
				each.set(property, node)
	for group in fresh.get_groups():
		node.add_to_group(group)
	for connection in _connections_of(fresh):
		if connection.flags & CONNECT_PERSIST:
			_reconnect(connection, fresh, node)
	fresh.free()


## Its @onready lines, its _ready, and the functions of the script that those call. Comments are left out.
static func _code_of_ready(script: Script) -> String:
	var source := RegEx.create_from_string("#.*").sub(script.source_code, "", true) if script else ""
	var uncalled := {}
	for function in RegEx.create_from_string(r"(?m)^func (\w+)\(.*(?:\n(?:[ \t\r)].*)?)*").search_all(source):
		uncalled[function.get_string(1)] = function.get_string()
	var code := "_ready()\n"
	for line in RegEx.create_from_string(r"@onready\s.*\n?").search_all(source):
		code += line.get_string()
	var calls := RegEx.create_from_string(r"(?<![\w.])(\w+)\(")
	var found := calls.search(code)
	while found:
		code += uncalled.get(found.get_string(1), "")
		uncalled.erase(found.get_string(1))
		found = calls.search(code, found.get_end())
	return code


static func _reconnect(connection: Dictionary, fresh: Node, node: Node) -> void:
	var source: Object = connection.signal.get_object()
	var emitted := Signal(node if source == fresh else source, connection.signal.get_name())
	var callable: Callable = connection.callable
	if callable.get_object() == fresh:
		var unbound := callable.get_unbound_arguments_count()
		callable = Callable(node, callable.get_method()).bindv(callable.get_bound_arguments())
		callable = callable.unbind(unbound) if unbound else callable
	if not emitted.is_connected(callable):
		emitted.connect(callable, connection.flags)


static func _variables_of(object: Object) -> Array:
	return Snapshot.properties_of(object, PROPERTY_USAGE_SCRIPT_VARIABLE)


static func _connections_of(node: Node) -> Array[Dictionary]:
	var connections := node.get_incoming_connections()
	for described in node.get_signal_list():
		connections.append_array(node.get_signal_connection_list(described.name))
	return connections


## A node's class makes connections of its own, to C++ methods that scripts cannot call.
static func _is_the_engines(callable: Callable) -> bool:
	var method := str(callable).get_slice("::", 1)
	return "::" in str(callable) and method.is_valid_ascii_identifier() and not callable.get_object().has_method(method)
