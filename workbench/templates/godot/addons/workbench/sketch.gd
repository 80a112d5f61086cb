## Collects the shapes that the workbench's arena draws, a frame for each physics step.
## A `look` is a seat (from 0), a Color, or an ink: "floor", "marking", "hazard", "warning" or "text".
extends RefCounted

## What the arena shows, in the game's units. Unless set, it is what the screen shows at the start.
var view: Rect2

var _viewport: Viewport
var _frames := []
var _items := []


func _init(viewport: Viewport) -> void:
	_viewport = viewport


func circle(centre: Vector2, radius: float, look: Variant = "marking") -> void:
	_add({"circle": _rounded([centre.x, centre.y, radius])}, look)


func rect(area: Rect2, look: Variant = "marking") -> void:
	_add({"rect": _flat([area.abs().position, area.abs().size])}, look)


func polygon(corners: PackedVector2Array, look: Variant = "marking") -> void:
	_add({"polygon": _flat(corners)}, look)


func line(from: Vector2, to: Vector2, look: Variant = "marking") -> void:
	_add({"line": _flat([from, to])}, look)


func text(words: String, at: Vector2, look: Variant = "text") -> void:
	_add({"text": words, "at": _flat([at])}, look)


## The scoreboard, with a whole number for each seat, as in scores(3, 1) or scores([3, 1]).
func scores(first: Variant, ...others: Array) -> void:
	var by_seat: Array = first if first is Array else [first] + others
	_items.append({"scores": by_seat.map(func(score: Variant) -> int: return int(score))})


func event(what: String, seat := -1) -> void:
	_items.append({"event": what, "seat": seat} if seat >= 0 else {"event": what})


## Every 2D collision shape under `node`. Those under a node with one of the `scripts` get the colour of
## that seat. Areas are left out unless they have such a script, since most are unseen sensors.
func shapes(node: Node, scripts: Array = [], look: Variant = "marking") -> void:
	var seat := scripts.find(node.get_script()) if node.get_script() else -1
	if seat >= 0:
		look = seat
	elif node is Area2D:
		return
	if node is CollisionPolygon2D and not node.disabled and node.polygon.size() > 2:
		polygon(node.global_transform * node.polygon, look)
	elif node is CollisionShape2D and not node.disabled and node.shape:
		_shape(node.shape, node.global_transform, look)
	for child in node.get_children():
		shapes(child, scripts, look)


func end_frame() -> void:
	if not view.has_area():
		view = _viewport.canvas_transform.affine_inverse() * _viewport.get_visible_rect()
	_frames.append(_items)
	_items = []


func is_blank() -> bool:
	return _frames.all(func(frame: Array) -> bool: return frame.is_empty())


func to_scenes() -> Dictionary:
	return {"view": _flat([view.position, view.end]), "fps": Engine.physics_ticks_per_second, "frames": _frames}


func _shape(shape: Shape2D, place: Transform2D, look: Variant) -> void:
	if shape is CircleShape2D:
		circle(place.origin, shape.radius * place.x.length(), look)
	elif shape is SegmentShape2D:
		line(place * shape.a, place * shape.b, look)
	elif shape is ConvexPolygonShape2D and shape.points.size() > 2:
		polygon(place * shape.points, look)
	elif shape is RectangleShape2D or shape is CapsuleShape2D:
		var half := shape.get_rect().end
		polygon(place * PackedVector2Array([half, half * Vector2(-1, 1), -half, half * Vector2(1, -1)]), look)


func _add(item: Dictionary, look: Variant) -> void:
	if look is int:
		item.seat = look
	else:
		item.ink = "#" + look.to_html(false) if look is Color else look
	_items.append(item)


static func _flat(points: PackedVector2Array) -> Array:
	var numbers := []
	for point in points:
		numbers.append_array([point.x, point.y])
	return _rounded(numbers)


## A thousandth is finer than anyone can see, and takes a third of the digits.
static func _rounded(numbers: Array) -> Array:
	return numbers.map(func(number: float) -> float: return roundf(number * 1000.0) / 1000.0)
