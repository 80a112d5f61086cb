## A 3D game from above: x and z are the bot's plane. space_2d.gd explains the functions.
extends RefCounted

var _player: Node3D
var _test := PhysicsTestMotionParameters3D.new()
var _hit := PhysicsTestMotionResult3D.new()
var _camera: Camera3D

var normal: Vector2
var surface: Object


func _init(player: Node3D) -> void:
	_player = player


static func is_shape(node: Node) -> bool:
	return node is CollisionShape3D and node.shape is not WorldBoundaryShape3D


func origin(node: Node3D) -> Vector2:
	return _flat(node.global_position)


func heading() -> float:
	return _flat(-_player.global_basis.z).angle()


func bounds(shape: Node3D) -> Rect2:
	var solid: Shape3D = shape.get("shape")
	if not solid:
		return Rect2(origin(shape), Vector2.ZERO)
	if is_round(shape):
		return Rect2(origin(shape), Vector2.ZERO).grow(solid.radius * shape.global_basis.x.length())
	var local := AABB(-solid.size / 2, solid.size) if solid is BoxShape3D else solid.get_debug_mesh().get_aabb()
	var box := shape.global_transform * local
	return Rect2(_flat(box.position), _flat(box.size))


func is_round(shape: Node) -> bool:
	return shape.get("shape") != null and "radius" in shape.shape


func look() -> float:
	_camera = _player.get_viewport().get_camera_3d()
	var here := origin(_player)
	var pixels := maxf(on_screen(here).distance_to(on_screen(here + Vector2.RIGHT)), 1.0)
	return clampf(_player.get_viewport().get_visible_rect().size.y / 2 / pixels, 4.0, 40.0)


func shows(shape: Node3D, _box: Rect2) -> bool:
	return not _camera or _camera.is_position_in_frustum(shape.global_position)


func on_screen(point: Vector2) -> Vector2:
	var place := Vector3(point.x, _player.global_position.y, point.y)
	return _camera.unproject_position(place) if _camera and not _camera.is_position_behind(place) else Vector2.ZERO


func within_view(point: Vector2) -> Vector2:
	return point


func has_walls() -> bool:
	return _player is PhysicsBody3D


func slide(offset: Vector2, motion: Vector2) -> Vector2:
	for attempt in 2:
		# It is lifted a little, or the floor would be in its way.
		_test.from = _player.global_transform.translated(Vector3(offset.x, 0.1, offset.y))
		_test.motion = Vector3(motion.x, 0, motion.y)
		if not PhysicsServer3D.body_test_motion(_player.get_rid(), _test, _hit):
			return offset + motion
		if _hit.get_collider() is CharacterBody3D or _hit.get_collider() is RigidBody3D:
			return offset + motion
		offset += _flat(_hit.get_travel())
		motion = _flat(_hit.get_remainder().slide(_hit.get_collision_normal().normalized()))
	return offset


static func _flat(point: Vector3) -> Vector2:
	return Vector2(point.x, point.z)
