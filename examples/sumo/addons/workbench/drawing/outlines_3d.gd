## The outlines of what collides in a 3D game, from above: x goes right, and z down.
## outlines_2d.gd explains the functions.
extends RefCounted

const Outline := preload("outline.gd")

const CLASSES := ["CollisionShape3D", "CollisionPolygon3D", "GridMap", "CSGShape3D"]
const _ENDLESS := 2000.0
const _SURROUNDINGS := Vector2(48, 32)  # what is shown where the camera sees the horizon
const _FURTHEST := 150.0
const _MOST_FACES := 2000  # of one mesh
const _STEP := 0.1

var _level: float  # the height at which the game is played


func _init(level: float) -> void:
	_level = level


func view(node: Node, player: Node) -> Rect2:
	var camera := node.get_viewport().get_camera_3d()
	var seen := PackedVector2Array()
	for corner: Vector2 in Outline.corners(node.get_viewport().get_visible_rect()) if camera else []:
		var from := camera.project_ray_origin(corner)
		var hit: Variant = Plane(Vector3.UP, _level).intersects_ray(from, camera.project_ray_normal(corner))
		if hit != null and from.distance_to(hit) < _FURTHEST + absf(from.y - _level):
			seen.append(_flat(hit))
	if seen.size() == 4 and Outline.bounds(seen).has_area():
		return Outline.bounds(seen)
	return Rect2(place(player if player else camera).origin - _SURROUNDINGS / 2, _SURROUNDINGS)


func place(node: Node) -> Transform2D:
	if node is not Node3D:
		return Transform2D()
	return Transform2D(_flat(node.global_basis.x).angle(), _flat(node.global_position))


func cells(node: Node) -> int:
	return node.get_used_cells().size() if node is GridMap else 0


func form(node: Node3D) -> Array:
	var basis := _upright(node).basis
	var tilt := [basis.x.snappedf(0.02), basis.y.snappedf(0.02), basis.z.snappedf(0.02)]
	if node is CollisionShape3D:
		var shape: Shape3D = node.shape
		return [tilt, shape.get_instance_id(), shape.get("size"), shape.get("radius"), shape.get("height")] if shape else []
	if node is CollisionPolygon3D:
		return [tilt, node.polygon, node.depth]
	if node is GridMap:
		return [tilt, hash(node.get("data"))]
	return [tilt, node.use_collision, node.get_aabb()]


func outline(node: Node3D, is_terrain: bool) -> Outline:
	var made := Outline.new()
	var at := _upright(node)
	if node is CollisionShape3D:
		_add_shape(made, node.shape, at, is_terrain)
	elif node is CollisionPolygon3D:
		for piece in Geometry2D.decompose_polygon_in_convex(node.polygon):
			_add_solid(made, at * _prism(piece, node.depth), is_terrain)
	elif node is GridMap and node.mesh_library:
		_add_cells(made, node, at)
	elif node is CSGShape3D and node.is_root_shape() and node.use_collision and node.get_aabb().has_surface():
		_add_shape(made, node.bake_collision_shape(), at, is_terrain)
	made.join_tiles()
	return made


## Its transform without what `place` has of it. The height stays.
func _upright(node: Node3D) -> Transform3D:
	var basis := node.global_basis
	return Transform3D(Basis(Vector3.UP, _flat(basis.x).angle()) * basis, Vector3(0, node.global_position.y, 0))


func _add_cells(made: Outline, map: GridMap, at: Transform3D) -> void:
	var items := map.mesh_library.get_item_list()
	for cell in map.get_used_cells():
		var item := map.get_cell_item(cell)
		var shapes := map.mesh_library.get_item_shapes(item) if item in items else []
		var within := at * Transform3D(map.get_cell_item_basis(cell) * map.cell_scale, map.map_to_local(cell))
		for index in range(1, shapes.size(), 2):
			_add_shape(made, shapes[index - 1], within * shapes[index], true, true)


func _add_shape(made: Outline, shape: Shape3D, at: Transform3D, is_terrain: bool, is_cell := false) -> void:
	var is_standing := _flat(at.basis.y).length() < 0.02
	if shape is SphereShape3D or shape is CapsuleShape3D and is_standing:
		made.circle(shape.radius * at.basis.x.length(), Transform2D(0, _flat(at.origin)))
	elif shape is CapsuleShape3D:
		var end := Vector3(0, shape.height / 2 - shape.radius, 0)
		made.polygon(Outline.capsule(_flat(at * -end), _flat(at * end), shape.radius * at.basis.x.length()))
	elif shape is CylinderShape3D:
		var rod := _prism(Outline.capsule(Vector2.ZERO, Vector2.ZERO, shape.radius), shape.height)
		_add_solid(made, at.rotated_local(Vector3.RIGHT, PI / 2) * rod, is_terrain, is_cell)
	elif shape is BoxShape3D:
		var front := Vector2(shape.size.x, shape.size.y)
		_add_solid(made, at * _prism(Outline.corners(Rect2(-front / 2, front)), shape.size.z), is_terrain, is_cell)
	elif shape is ConvexPolygonShape3D:
		_add_solid(made, at * shape.points, is_terrain, is_cell)
	elif shape is ConcavePolygonShape3D and is_terrain and not is_cell:
		_add_faces(made, at * shape.get_faces())
	elif shape is ConcavePolygonShape3D:
		_add_solid(made, at * shape.get_faces(), is_terrain, is_cell)
	elif shape is HeightMapShape3D:
		var size := Vector2(shape.map_width - 1, shape.map_depth - 1)
		var sheet := _prism(Outline.corners(Rect2(-size / 2, size)), 0.0)
		_add_solid(made, at.rotated_local(Vector3.RIGHT, PI / 2) * sheet, is_terrain)
	elif shape is SeparationRayShape3D:
		made.line(_flat(at.origin), _flat(at * Vector3(0, 0, shape.length)))
	elif shape is WorldBoundaryShape3D:
		var plane: Plane = at * shape.plane
		var across := _flat(plane.normal)
		if across.length() > 0.5:  # Any other is an endless floor or ceiling.
			var middle := across * (plane.d - plane.normal.y * _level) / across.length_squared()
			made.line(middle - across.orthogonal() * _ENDLESS, middle + across.orthogonal() * _ENDLESS)


## Terrain is ground if it is under the player's feet, or is a slab, as a ceiling is too.
func _add_solid(made: Outline, points: PackedVector3Array, is_terrain: bool, is_cell := false) -> void:
	if points.size() < 3:
		return
	var box := AABB(points[0], Vector3.ZERO)
	for point in points:
		box = box.expand(point)
	var is_slab := box.size.y < 0.3 * minf(box.size.x, box.size.z)
	var is_ground := is_terrain and (is_slab or box.end.y <= _level + _STEP)
	var hull := _hull(points)
	if is_cell:
		made.tile(hull, is_ground)
		return
	made.polygon(hull, is_ground)
	if is_ground:  # Without its edge, a platform would be lost in the floor below it.
		made.border(hull)


## The steep faces of a mesh are the lines of its walls, and the others its ground.
static func _add_faces(made: Outline, points: PackedVector3Array) -> void:
	var walls := {}
	var floors := []
	for at in range(0, points.size() - 2, 3):
		var face := points.slice(at, at + 3)
		var upward := Plane(face[0], face[1], face[2]).normal.y
		if upward > 0.5:
			floors.append(_hull(face))
		elif upward > -0.5:
			var edges := [0, 1, 2].map(func(end: int) -> Array: return [_flat(face[end - 1]), _flat(face[end])])
			edges.sort_custom(_is_longer)
			edges[0].sort()
			walls[edges[0]] = true
	for face: PackedVector2Array in floors if floors.size() <= _MOST_FACES else [_hull(points)]:
		made.polygon(face, true)
	var longest := walls.keys()
	longest.sort_custom(_is_longer)
	for edge: Array in longest.slice(0, _MOST_FACES):
		made.line(edge[0], edge[1])


static func _is_longer(one: Array, other: Array) -> bool:
	return one[0].distance_squared_to(one[1]) > other[0].distance_squared_to(other[1])


static func _prism(front: PackedVector2Array, depth: float) -> PackedVector3Array:
	var points := PackedVector3Array()
	for point in front:
		points.append_array([Vector3(point.x, point.y, -depth / 2), Vector3(point.x, point.y, depth / 2)])
	return points


static func _hull(points: PackedVector3Array) -> PackedVector2Array:
	var flat := PackedVector2Array()
	for point in points:
		flat.append(_flat(point).snappedf(0.001))
	return Geometry2D.convex_hull(flat).slice(0, -1)


static func _flat(point: Vector3) -> Vector2:
	return Vector2(point.x, point.z)
