## Looks at a game's collision shapes again and again, and tells `tracks` what is where.
## The shapes of one actor make one figure, which is worked out again only when one of them changes.
extends RefCounted

const Cast := preload("cast.gd")
const Outline := preload("outline.gd")
const Outlines2D := preload("outlines_2d.gd")
const Outlines3D := preload("outlines_3d.gd")
const Tracks := preload("tracks.gd")

const _CELLS_A_LOOK := 500  # A larger grid is checked for changes less often.
const _LARGE := 0.2  # of the view. An area that is wider and taller than this would hide the play.
const _DOT := 0.015  # of the view


## A collision shape, or a grid.
class Part:
	var node: Node
	var body: Node
	var actor: Node
	var request: int  # a hash of how it was asked for
	var style: Dictionary  # the name, seat or ink of its figure
	var is_terrain: bool
	var is_sensor: bool
	var is_hollow: bool
	var form: Array
	var next_check := 0
	var outline: Outline
	var offset: Transform2D  # from its actor
	var is_loose := false  # It has moved within its actor, and so is a figure of its own.
	var version := 0


var tracks := Tracks.new()

var _outlines: RefCounted
var _parts := {}  # by the node's id, as are the next
var _drawn := {}  # the versions of an actor's parts, and the figures that they made
var _versions := 0
var _seated_kinds := {}  # the first kind that a script gave each seat
var _view: Rect2
var _looks := 0


## Each request is the arguments of a call to `shapes`. A later one has the last word on a shape.
func look(requests: Array, player: Node, seat: int) -> void:
	var found := _find(requests, player)
	if found or player and _outlines:
		_view = _outlines.view(player if player else found.keys()[0], player)
	tracks.begin(_view)
	var parts := {}
	var groups := {}
	for node: Node in found:
		var part: Part = _parts.get(node.get_instance_id())
		if not part or part.request != found[node].key or not is_instance_valid(part.actor):
			part = _new_part(node, found[node], player, seat)
		parts[node.get_instance_id()] = part
		if _refresh(part, player):
			groups.get_or_add(node if part.is_loose else part.actor, []).append(part)
	_parts = parts
	var drawn := {}
	for anchor: Node in groups:
		var id := anchor.get_instance_id()
		var versions: Array = groups[anchor].map(func(part: Part) -> int: return part.version)
		drawn[id] = _drawn[id] if id in _drawn and _drawn[id][0] == versions else [versions, _figures(groups[anchor])]
		for layer: int in drawn[id][1]:
			tracks.put(id, layer, drawn[id][1][layer], _outlines.place(anchor))
	if _outlines and (player is Node2D or player is Node3D) and player not in groups:
		var dot := {"circle": [0, 0, _DOT * _view.size[_view.size.min_axis_index()]]}
		var figure := tracks.figure({"name": "Player", "seat": seat, "items": [dot]}, dot.circle[2])
		tracks.put(player.get_instance_id(), Tracks.Layer.PLAYER, figure, _outlines.place(player))
	_drawn = drawn
	_looks += 1


## The shapes and grids that were asked for, each with its request.
func _find(requests: Array, player: Node) -> Dictionary:
	var found := {}
	for request: Dictionary in requests:
		if not (is_instance_valid(request.node) and request.node.is_inside_tree()):
			continue
		if not _outlines:
			_choose_outlines(request.node, player)
		request.key = hash([request.scripts, request.look, player])
		for node: Node in _within(request.node, _outlines.CLASSES) if _outlines else []:
			if node == Cast.body_of(node) or Cast.is_body(node.get_parent()):
				found[node] = request
	return found


func _choose_outlines(root: Node, player: Node) -> void:
	if player is Node3D:
		_outlines = Outlines3D.new(player.global_position.y)
	elif player is Node2D or _within(root, Outlines2D.CLASSES):
		_outlines = Outlines2D.new()
	elif _within(root, Outlines3D.CLASSES):
		_outlines = Outlines3D.new(0.0)


static func _within(root: Node, classes: Array) -> Array:
	var nodes := []
	for wanted: String in classes:
		nodes.append_array(([root] if root.is_class(wanted) else []) + root.find_children("*", wanted, true, false))
	return nodes


func _new_part(node: Node, request: Dictionary, player: Node, seat: int) -> Part:
	var part := Part.new()
	part.node = node
	part.request = request.key
	part.body = Cast.body_of(node)
	part.actor = Cast.actor_of(part.body, player)
	part.is_sensor = Cast.is_sensor(part.body, part.actor)
	part.style = {"name": Cast.kind_of(part.actor)}
	part.offset = _outlines.place(part.actor).affine_inverse() * _outlines.place(node)
	var scripted := _seat_by_script(node, request.scripts)
	if part.actor == player:
		part.style = {"name": "Player", "seat": seat}
	elif scripted >= 0:
		if _seated_kinds.get_or_add(scripted, part.style.name) == part.style.name:
			part.style.seat = scripted
	elif request.look:
		part.style.merge(request.look)
	elif Cast.is_terrain(part.actor):
		part.is_terrain = true
		part.style = {"name": "Walls", "ink": "hazard"}
	return part


static func _seat_by_script(node: Node, scripts: Array) -> int:
	if not (node and scripts):
		return -1
	var seat := scripts.find(node.get_script()) if node.get_script() else -1
	return seat if seat >= 0 else _seat_by_script(node.get_parent(), scripts)


## Brings it up to date, and says whether it is to be drawn.
func _refresh(part: Part, player: Node) -> bool:
	var node := part.node
	var is_off: bool = node != part.body and node.disabled
	if is_off and part.body != player:
		return false
	var is_hidden: bool = not (part.is_terrain or part.body.is_visible_in_tree())
	if is_hidden and part.actor.process_mode == Node.PROCESS_MODE_DISABLED:  # It waits in a pool.
		return false
	var is_changed := part.is_hollow != (part.is_sensor or is_off or is_hidden)
	part.is_hollow = part.is_sensor or is_off or is_hidden
	if _looks >= part.next_check:
		if node == part.body and _looks:
			part.next_check = _looks + floori(_outlines.cells(node) / float(_CELLS_A_LOOK))
		var form: Array = _outlines.form(node)
		if form != part.form or not part.outline:
			part.form = form
			part.outline = _outlines.outline(node, part.is_terrain)
			is_changed = true
	if not part.is_loose and node != part.actor:
		var offset: Transform2D = _outlines.place(part.actor).affine_inverse() * _outlines.place(node)
		if offset.origin.distance_to(part.offset.origin) > 0.02 or offset.x.distance_to(part.offset.x) > 0.01:
			part.is_loose = true
			part.offset = Transform2D()
			is_changed = true
	if is_changed:
		_versions += 1
		part.version = _versions
	return true


## The figures that these parts make together, by layer.
func _figures(parts: Array) -> Dictionary:
	var style: Dictionary = parts[0].style
	var layer := Tracks.Layer.PLAYER if style.name == "Player" else Tracks.Layer.ACTORS
	var layers := {
		Tracks.Layer.GROUND: [{"name": "Floor", "ink": "ground"}, &"ground"],
		Tracks.Layer.WALLS if parts[0].is_terrain else layer: [style, &"marks"],
	}
	var figures := {}
	for each: int in layers:
		var items := []
		var reach := 0.0
		for part: Part in parts:
			for mark: Dictionary in part.outline.get(layers[each][1]):
				var points: PackedVector2Array = part.offset * mark.points
				var box := Outline.bounds(points).grow(mark.get("radius", 0.0))
				var is_large := minf(box.size.x, box.size.y) > _LARGE * minf(_view.size.x, _view.size.y)
				items.append(_item(mark, points, part.is_hollow or is_large and Cast.is_area(part.body)))
				reach = maxf(reach, box.position.abs().max(box.end.abs()).length())
		if items:
			figures[each] = tracks.figure(layers[each][0].merged({"items": items}), reach)
	return figures


static func _item(mark: Dictionary, points: PackedVector2Array, is_hollow: bool) -> Dictionary:
	var numbers := []
	for point in points:
		numbers.append_array([point.x, point.y])
	if "radius" in mark:
		numbers.append(mark.radius)
	var item := {mark.kind: numbers.map(Tracks.rounded)}
	return item.merged({"hollow": true}) if is_hollow else item
