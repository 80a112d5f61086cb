## What the bot can see: the visible things on screen that have a collision shape, as boxes on a plane.
## It reads no variable of the game's, and judges speed as an eye does, from two looks.
extends RefCounted

const Space2D := preload("space_2d.gd")
const Space3D := preload("space_3d.gd")

const OWN := "own"  # This is the kind of the player's shots. Enemies may fire the same scene.
const MOST_PARTS := 6  # A scene with more shapes is a piece of the level.


## One shape of an enemy, a shot, a coin or the player.
class Thing:
	var shape: Node
	var body: Node
	var kind: String
	var born: float
	var centre: Vector2
	var half: Vector2
	var radius: float  # of its corners
	var velocity: Vector2
	var gap: float  # to the player

	func is_there() -> bool:
		return is_instance_valid(shape) and shape.is_inside_tree() and not shape.disabled and body.is_visible_in_tree()


var space: RefCounted  # null while there is no player
var me: Thing
## The kinds that the player fires.
var shot_kinds: Array = []
var things: Array[Thing] = []
## Half the smaller side of the screen, in the game's units. Learnt distances are shares of it.
var sight := 1.0

var _player: Node
var _added: Array[Node] = []
var _late := {}  # bodies that were added to another, such as shots, and so are not part of it
var _controls: Array[Node] = []


func _init(tree: SceneTree) -> void:
	tree.node_added.connect(_on_added)


## Comes first in every step. It returns the things that are new.
func update(player: Node, now: float) -> Array[Thing]:
	if not is_same(player, _player):
		_take_for_me(player)
	var new: Array[Thing] = []
	if not (space and _added):
		return new
	for shape: Variant in _added:
		if is_instance_valid(shape) and shape.is_inside_tree() and space.is_shape(shape) and _is_a_thing(shape.get_parent()):
			new.append(_thing(shape, now))
	_added.clear()
	new = _without_twins(new)
	for thing in new:
		if thing.kind in shot_kinds and is_at_player(thing):
			thing.kind = OWN
	things.append_array(new)
	return new


func is_at_player(thing: Thing) -> bool:
	return locate(thing).get_center().distance_to(locate(me).get_center()) < 2 * me.half.length() + 0.1 * sight


## The things in view, each with its box and its gap up to date. It forgets those that are gone.
func look() -> Array[Thing]:
	sight = space.look()
	locate(me)
	var kept: Array[Thing] = []
	var seen: Array[Thing] = []
	for thing in things:
		if not (is_instance_valid(thing.shape) and thing.shape.is_inside_tree()):
			continue
		kept.append(thing)
		if not thing.shape.disabled and thing.body.is_visible_in_tree() and space.shows(thing.shape, locate(thing)):
			thing.gap = gap(thing.centre - me.centre, thing.half + me.half, thing.radius + me.radius)
			seen.append(thing)
	things = kept
	return seen


func locate(thing: Thing) -> Rect2:
	if not is_instance_valid(thing.shape):
		thing.shape = thing.body  # the player may swap its shapes
	var box: Rect2 = space.bounds(thing.shape)
	thing.centre = box.get_center()
	thing.half = box.size / 2
	thing.radius = minf(thing.half.x, thing.half.y) if space.is_round(thing.shape) else 0.0
	return box


## The distance from the middle of a box with round corners to a point, less the box. It is negative inside.
static func gap(point: Vector2, half: Vector2, radius: float) -> float:
	var outside := point.abs() - half + Vector2(radius, radius)
	return outside.maxf(0).length() + minf(maxf(outside.x, outside.y), 0) - radius


## Its scene's file, or the file of the scene that it is a part of and its name there.
## A hit box may be a scene of its own, which enemies, shots and prizes all have.
func kind_of(body: Node) -> String:
	var kind := body.scene_file_path
	if body.owner and not (kind and body.owner.is_ancestor_of(_player)):
		kind = "%s:%s" % [body.owner.scene_file_path, body.name.rstrip("0123456789")]
	elif not kind:
		kind = body.get_script().resource_path if body.get_script() else body.get_class()
	return kind.trim_prefix("res://")


## What a person could click while the game is paused for a choice, such as an upgrade.
func choices() -> Array[Node]:
	_controls.assign(_controls.filter(func(each: Variant) -> bool: return is_instance_valid(each)))
	return _controls.filter(_can_be_clicked)


func _on_added(node: Node) -> void:
	if node is Control:
		if node is BaseButton or node.get_script():
			_controls.append(node)
	elif node is CollisionShape2D or node is CollisionPolygon2D or node is CollisionShape3D:
		_added.append(node)
	elif node.scene_file_path and node.get_parent().is_node_ready():
		_late[node.get_instance_id()] = true


func _take_for_me(player: Node) -> void:
	_player = player
	space = Space2D.new(player) if player is Node2D else Space3D.new(player) if player is Node3D else null
	if not space:
		return
	var shapes := player.get_children().filter(space.is_shape)
	if not shapes:  # then the smallest, since the others are likely to be sensors
		shapes = player.find_children("*", "", true, false).filter(space.is_shape)
		shapes.sort_custom(func(one, other): return space.bounds(one).get_area() < space.bounds(other).get_area())
	me = Thing.new()
	me.body = player
	me.shape = shapes[0] if shapes else player
	locate(me)


## An enemy's hit boxes and sensors are parts of it, and a static body without a script is a wall.
func _is_a_thing(body: Node) -> bool:
	if not (body is CollisionObject2D or body is CollisionObject3D) or body == _player:
		return false
	if (body is StaticBody2D or body is StaticBody3D) and not body.get_script():
		return false
	var outer := body
	while outer and outer.get_instance_id() not in _late:
		outer = outer.get_parent()
		var is_body := outer is CollisionObject2D or outer is CollisionObject3D
		if outer == _player or (is_body and outer.get_children().any(space.is_shape)):
			return false
	return true


## An enemy may also have its hit boxes and sensors side by side. Of those that cover each other, the smallest stays.
func _without_twins(new: Array[Thing]) -> Array[Thing]:
	var by_owner := {}
	for thing in new:
		if thing.body.owner and not thing.body.owner.is_ancestor_of(_player) and not thing.shape.disabled:
			by_owner.get_or_add(thing.body.owner, []).append(thing)
	for parts: Array in by_owner.values().filter(func(each: Array) -> bool: return each.size() <= MOST_PARTS):
		parts.sort_custom(func(one: Thing, other: Thing) -> bool: return locate(one).get_area() < locate(other).get_area())
		for index in range(1, parts.size()):
			if parts[0].body != parts[index].body and locate(parts[index]).has_point(parts[0].centre):
				new.erase(parts[index])
	return new


func _thing(shape: Node, now: float) -> Thing:
	var thing := Thing.new()
	thing.shape = shape
	thing.body = shape.get_parent()
	thing.born = now
	thing.kind = kind_of(thing.body)
	return thing


func _can_be_clicked(control: Control) -> bool:
	if not (control.is_inside_tree() and control.is_visible_in_tree() and control.can_process()):
		return false
	var listens: bool = (
		control is BaseButton or control.has_method("_gui_input")
		or control.gui_input.has_connections() or control.mouse_entered.has_connections()
	)
	var words := "%s %s" % [control.name, control.get("text")]
	var leaves := RegEx.create_from_string("(?i)quit|exit|menu|restart|retry|settings").search(words)
	var middle := control.get_global_transform_with_canvas() * (control.size / 2)
	return listens and not leaves and not control.get("disabled") and control.get_viewport_rect().has_point(middle)
