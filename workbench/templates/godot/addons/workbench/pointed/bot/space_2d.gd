## A 2D game as the bot's plane. space_3d.gd answers the same questions for a 3D one.
extends RefCounted

var _player: Node2D
var _test := PhysicsTestMotionParameters2D.new()
var _hit := PhysicsTestMotionResult2D.new()
var _view: Rect2

## After `slide`, the normal of the last wall that was met, or zero.
var normal: Vector2
## After `slide`, the last wall or floor that was met, or null.
var surface: Object


func _init(player: Node2D) -> void:
	_player = player


static func is_shape(node: Node) -> bool:
	return node is CollisionPolygon2D or (node is CollisionShape2D and node.shape is not WorldBoundaryShape2D)


func origin(node: Node2D) -> Vector2:
	return node.global_position


func heading() -> float:
	return _player.global_rotation


## The upright box around a shape.
func bounds(shape: Node2D) -> Rect2:
	var local := Rect2()
	if shape is CollisionPolygon2D and shape.polygon:
		local.position = shape.polygon[0]
		for corner in shape.polygon:
			local = local.expand(corner)
	elif shape is CollisionShape2D and shape.shape:
		local = shape.shape.get_rect()
		if is_round(shape):  # the box of a turned box would be too large
			var radius: float = local.size.x / 2 * shape.global_transform.x.length()
			var spine: Vector2 = shape.global_transform.y * (local.size.y - local.size.x) / 2
			return Rect2(shape.global_position - spine, 2 * spine).abs().grow(radius)
	return shape.global_transform * local


func is_round(shape: Node) -> bool:
	return shape.get("shape") is CircleShape2D or shape.get("shape") is CapsuleShape2D


## Comes before the questions below, whenever the camera may have moved. It returns half the view's smaller side.
func look() -> float:
	_view = _player.get_canvas_transform().affine_inverse() * _player.get_viewport_rect()
	return minf(_view.size.x, _view.size.y) / 2


func shows(_shape: Node, box: Rect2) -> bool:
	return _view.intersects(box, true)


func on_screen(point: Vector2) -> Vector2:
	return _player.get_canvas_transform() * point


func within_view(point: Vector2) -> Vector2:
	return point.clamp(_view.position, _view.end)


func has_walls() -> bool:
	return _player is PhysicsBody2D


## Where the player ends up if it is `offset` from where it is now, and moves on by `motion`.
func slide(offset: Vector2, motion: Vector2) -> Vector2:
	normal = Vector2.ZERO
	surface = null
	for attempt in 2:
		_test.from = _player.global_transform.translated(offset)
		_test.motion = motion
		if not PhysicsServer2D.body_test_motion(_player.get_rid(), _test, _hit):
			return offset + motion
		if _hit.get_collider() is CharacterBody2D or _hit.get_collider() is RigidBody2D:
			return offset + motion  # it will have moved by then
		surface = _hit.get_collider()
		if normal.y > -0.7:
			normal = _hit.get_collision_normal()
		offset += _hit.get_travel()
		motion = _hit.get_remainder().slide(_hit.get_collision_normal().normalized())
		if motion.is_zero_approx():
			break
	return offset
