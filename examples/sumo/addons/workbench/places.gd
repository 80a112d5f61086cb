## Changes scenes and resources in memory, as editing their files would. No file is written.
## An export has a copy of what follows, so that it needs no add-on.
extends RefCounted

const _IS_PATH := 1 << 30
const _IS_INHERITED := 0x7FFFFFFF
const _NAME_MASK := (1 << 30) - 1

# Godot would read a file afresh once nothing referred to it.
static var _changed := {}


## `path` is a property, and then any indices or keys inside it.
static func put(file: String, node: String, path: Array, value: Variant) -> void:
	var loaded := load(file)
	_changed[file] = loaded
	if loaded is PackedScene and not node.begins_with("::"):
		_put_in_scene(loaded, node, path, value)
	elif loaded:
		_put_on(load(file + node) if node.begins_with("::") else loaded, path, value)


## An autoload may have been made already, so a change to its file would come too late.
static func put_on_autoload(title: String, node: String, path: Array, value: Variant) -> void:
	var root := (Engine.get_main_loop() as SceneTree).root
	while not root.has_node(title):
		await root.child_entered_tree
	_put_on(root.get_node(title).get_node_or_null(node), path, value)


## A variable with no type goes on holding a whole number where it can.
static func whole_if_so(value: float) -> Variant:
	if value == roundf(value):
		return int(value)
	return value


static func _put_on(target: Object, path: Array, value: Variant) -> void:
	if target and path[0] in target:
		target.set(path[0], with_item(target.get(path[0]), path.slice(1), value))
	else:
		push_error("%s is no longer where it was. Export the presets again." % path[0])


## A copy of `whole`, with this value where the indices or keys lead.
static func with_item(whole: Variant, keys: Array, value: Variant) -> Variant:
	if keys.is_empty():
		return value
	var key: Variant = key_in(whole, keys[0])
	var copy: Variant = whole.duplicate() if typeof(whole) >= TYPE_DICTIONARY else whole
	copy[key] = with_item(whole[key], keys.slice(1), value)
	return copy


static func key_in(whole: Variant, spelled: String) -> Variant:
	if typeof(whole) == TYPE_DICTIONARY:
		for each: Variant in whole:
			if str(each) == spelled:
				return each
	elif spelled.is_valid_int():
		return int(spelled)
	return spelled


static func _put_in_scene(scene: PackedScene, node: String, path: Array, value: Variant) -> void:
	var state := scene.get_state()
	var paths := range(state.get_node_count()).map(func(each: int) -> String:
		return str(state.get_node_path(each)).trim_prefix("./"))
	if path.size() > 1 or node not in paths:
		var sample := scene.instantiate()
		var found := sample.get_node_or_null(node)
		var before: Variant = found.get(path[0]) if found else null
		sample.free()
		if before == null:
			push_error("%s is no longer where it was. Export the presets again." % path[0])
			return
		value = with_item(before, path.slice(1), value)
		if value == before:  # The node goes on inheriting it.
			return

	# This is a scene as binary files store it. Each node has six numbers, of which the last counts its
	# properties. A name and a value follow for each of those, and then a count of groups and their names.
	var packed: Dictionary = scene.get("_bundled")
	var nodes: Array = Array(packed.nodes)
	var names: Array = Array(packed.names)
	if node not in paths:
		paths.append(node)
		nodes += [packed.node_paths.size() | _IS_PATH, -1, _IS_INHERITED, names.size(), -1, 0, 0]
		names.append(node.get_file())
		packed.node_paths.append(NodePath(node.get_base_dir() if "/" in node else "."))
		packed.node_count += 1
		if "node_ids" in packed:
			packed.node_ids.append(0)
			packed.id_paths.append(PackedInt32Array())
	var count_at := 5
	for _earlier in paths.find(node):
		var groups_at: int = count_at + 1 + 2 * nodes[count_at]
		count_at = groups_at + nodes[groups_at] + 6
	var at := count_at + 1
	var end: int = at + 2 * nodes[count_at]
	while at < end and names[nodes[at] & _NAME_MASK] != path[0]:
		at += 2
	if at == end:
		nodes = nodes.slice(0, end) + [names.size(), 0] + nodes.slice(end)
		nodes[count_at] += 1
		names.append(path[0])
	nodes[at + 1] = packed.variants.size()  # Other properties may share the old value.
	packed.variants.append(value)
	packed.nodes = PackedInt32Array(nodes)
	packed.names = PackedStringArray(names)
	scene.set("_bundled", packed)
