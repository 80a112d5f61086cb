## What a collision shape or a tile map looks like, as circles, polygons and lines about its own origin.
extends RefCounted

const _ARC_STEPS := 8  # in half a turn

## Each mark has a `kind` and `points`. A circle's one point is its centre, and it has a `radius`.
var marks: Array[Dictionary] = []
## These are walked on, and so drawn under all else.
var ground: Array[Dictionary] = []

var _boxes := {false: [], true: []}  # by whether they are ground


## A circle if `place` keeps it one, and else an ellipse.
func circle(radius: float, place := Transform2D()) -> void:
	if absf(place.x.length() - place.y.length()) < 0.02 * place.x.length():
		var points := PackedVector2Array([place.origin])
		marks.append({"kind": "circle", "points": points, "radius": radius * place.x.length()})
	else:
		polygon(place * capsule(Vector2.ZERO, Vector2.ZERO, radius))


func polygon(points: PackedVector2Array, is_ground := false) -> void:
	if points.size() > 2:
		(ground if is_ground else marks).append({"kind": "polygon", "points": points})


func line(from: Vector2, to: Vector2) -> void:
	marks.append({"kind": "line", "points": PackedVector2Array([from, to])})


func border(points: PackedVector2Array) -> void:
	for at in points.size():
		line(points[at - 1], points[at])


## A polygon of a grid. If it is an upright rectangle, it waits for `join_tiles`.
func tile(points: PackedVector2Array, is_ground: bool) -> void:
	var box := bounds(points)
	if points.size() == 4 and Array(corners(box)).all(func(corner: Vector2) -> bool: return _has(points, corner)):
		_boxes[is_ground].append(Rect2(box.position.snappedf(0.001), box.size.snappedf(0.001)))
	else:
		polygon(points, is_ground)


## Joins the rectangles into rows and those into blocks, so that a floor of any size is a few polygons.
func join_tiles() -> void:
	for is_ground: bool in _boxes:
		for box: Rect2 in _joined(_joined(_boxes[is_ground], Vector2.AXIS_X), Vector2.AXIS_Y):
			polygon(corners(box), is_ground)
		_boxes[is_ground] = []


func transform(place: Transform2D) -> void:
	for mark in marks + ground:
		mark.points = place * mark.points


static func capsule(from: Vector2, to: Vector2, radius: float) -> PackedVector2Array:
	var points := PackedVector2Array()
	var side := (to - from).angle() + PI / 2
	for end: Vector2 in [from, to]:
		for step in _ARC_STEPS + 1:
			points.append(end + Vector2.from_angle(side + PI * step / _ARC_STEPS) * radius)
		side += PI
	return points


static func corners(box: Rect2) -> PackedVector2Array:
	return [box.position, Vector2(box.end.x, box.position.y), box.end, Vector2(box.position.x, box.end.y)]


static func bounds(points: PackedVector2Array) -> Rect2:
	var box := Rect2(points[0], Vector2.ZERO) if points else Rect2()
	for point in points:
		box = box.expand(point)
	return box


static func _has(points: PackedVector2Array, wanted: Vector2) -> bool:
	for point in points:
		if point.distance_to(wanted) < 0.001:
			return true
	return false


static func _joined(boxes: Array, axis: int) -> Array:
	var rows := {}
	for box: Rect2 in boxes:
		var row := Vector2(box.position[1 - axis], box.size[1 - axis])
		rows.get_or_add(row, []).append(Vector2(box.position[axis], box.end[axis]))
	var joined := []
	for row: Vector2 in rows:
		rows[row].sort()
		var runs: Array[Vector2] = []
		for span: Vector2 in rows[row]:
			if runs and span.x <= runs[-1].y + 0.01:
				runs[-1].y = maxf(runs[-1].y, span.y)
			else:
				runs.append(span)
		for run in runs:
			var length := snappedf(run.y - run.x, 0.001)
			joined.append(Rect2(row.x, run.x, row.y, length) if axis else Rect2(run.x, row.x, length, row.y))
	return joined
