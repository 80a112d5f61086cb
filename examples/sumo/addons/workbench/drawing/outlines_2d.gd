## The outlines of a 2D game's collision shapes and tile maps.
extends RefCounted

const Outline := preload("outline.gd")

const CLASSES := ["CollisionShape2D", "CollisionPolygon2D", "TileMapLayer", "TileMap"]
const _ENDLESS := 50000.0


## What the screen shows of the world that `node` is in.
func view(node: Node, _player: Node) -> Rect2:
	var viewport := node.get_viewport()
	return viewport.canvas_transform.affine_inverse() * viewport.get_visible_rect()


## Where it is and how it is turned. Its scale is part of its outline.
func place(node: Node) -> Transform2D:
	return Transform2D(node.global_rotation, node.global_position) if node is Node2D else Transform2D()


## How many cells it has, if it is a grid.
func cells(node: Node) -> int:
	if node is TileMap:
		return range(node.get_layers_count()).reduce(func(sum, layer): return sum + node.get_used_cells(layer).size(), 0)
	return node.get_used_cells().size() if node is TileMapLayer else 0


## A value that changes whenever its outline does.
func form(node: Node2D) -> Array:
	var scale := node.global_scale.snappedf(0.02)
	if node is CollisionShape2D:
		return [scale, node.shape.get_instance_id(), node.shape.get_rect()] if node.shape else []
	if node is CollisionPolygon2D:
		return [scale, node.polygon]
	if node is TileMapLayer:
		return [scale, node.is_visible_in_tree(), node.enabled, node.collision_enabled, hash(node.tile_map_data)]
	var layers := range(node.get_layers_count()).map(
		func(layer: int) -> Array: return [node.is_layer_enabled(layer), node.get("layer_%d/tile_data" % layer)]
	)
	return [scale, node.is_visible_in_tree(), hash(layers)]


func outline(node: Node2D, _is_terrain: bool) -> Outline:
	var made := Outline.new()
	var stretch := place(node).affine_inverse() * node.global_transform
	if node is CollisionShape2D and node.shape is CircleShape2D:
		made.circle(node.shape.radius, stretch)
		return made
	if node is CollisionShape2D:
		_add_shape(made, node.shape)
	elif node is CollisionPolygon2D and node.build_mode == CollisionPolygon2D.BUILD_SEGMENTS:
		made.border(node.polygon)
	elif node is CollisionPolygon2D:
		made.polygon(node.polygon)
	elif node.tile_set:
		_add_tiles(made, node)
	made.transform(stretch)
	return made


static func _add_shape(made: Outline, shape: Shape2D) -> void:
	if shape is RectangleShape2D:
		made.polygon(Outline.corners(shape.get_rect()))
	elif shape is CapsuleShape2D:
		var end := Vector2(0, shape.height / 2 - shape.radius)
		made.polygon(Outline.capsule(-end, end, shape.radius))
	elif shape is ConvexPolygonShape2D:
		made.polygon(shape.points)
	elif shape is ConcavePolygonShape2D:
		var ends: PackedVector2Array = shape.segments
		for at in range(1, ends.size(), 2):
			made.line(ends[at - 1], ends[at])
	elif shape is SegmentShape2D:
		made.line(shape.a, shape.b)
	elif shape is SeparationRayShape2D:
		made.line(Vector2.ZERO, Vector2(0, shape.length))
	elif shape is WorldBoundaryShape2D:
		var middle: Vector2 = shape.normal * shape.distance
		made.line(middle - shape.normal.orthogonal() * _ENDLESS, middle + shape.normal.orthogonal() * _ENDLESS)


## A tile that collides is drawn as its collision polygons, and any other as ground.
static func _add_tiles(made: Outline, map: Node2D) -> void:
	var has_ground := map.is_visible_in_tree() and not _is_backdrop(map)
	var whole := _whole_tile(map.tile_set)
	# The methods of a TileMap are those of a TileMapLayer, with the layer in front.
	for layer: Array in range(map.get_layers_count()).map(func(at): return [at]) if map is TileMap else [[]]:
		if not (map.is_layer_enabled(layer[0]) if layer else map.enabled):
			continue
		var collides: bool = map is TileMap or map.collision_enabled
		for cell: Vector2i in map.callv("get_used_cells", layer):
			var data: TileData = map.callv("get_cell_tile_data", layer + [cell])
			if not data:  # It is a scene, which is found as a node.
				continue
			var at := _flips(map.callv("get_cell_alternative_tile", layer + [cell]))
			at.origin = map.map_to_local(cell)
			var is_solid := false
			for physics: int in map.tile_set.get_physics_layers_count() if collides else 0:
				for index in data.get_collision_polygons_count(physics):
					made.tile(at * data.get_collision_polygon_points(physics, index), false)
					is_solid = true
			if has_ground and not is_solid:
				made.tile(Transform2D(0, at.origin) * whole, true)
	made.join_tiles()


static func _is_backdrop(node: Node) -> bool:
	return node != null and (node is Parallax2D or node is CanvasLayer or _is_backdrop(node.get_parent()))


static func _flips(alternative: int) -> Transform2D:
	var flips := Transform2D()
	if alternative & TileSetAtlasSource.TRANSFORM_TRANSPOSE:
		flips = Transform2D(Vector2.DOWN, Vector2.RIGHT, Vector2.ZERO)
	if alternative & TileSetAtlasSource.TRANSFORM_FLIP_H:
		flips = Transform2D.FLIP_X * flips
	if alternative & TileSetAtlasSource.TRANSFORM_FLIP_V:
		flips = Transform2D.FLIP_Y * flips
	return flips


static func _whole_tile(tiles: TileSet) -> PackedVector2Array:
	var points := Outline.corners(Rect2(-2, -2, 4, 4))
	if tiles.tile_shape == TileSet.TILE_SHAPE_ISOMETRIC:
		points = [Vector2(0, -2), Vector2(2, 0), Vector2(0, 2), Vector2(-2, 0)]
	elif tiles.tile_shape == TileSet.TILE_SHAPE_HEXAGON:
		points = [Vector2(0, -2), Vector2(2, -1), Vector2(2, 1), Vector2(0, 2), Vector2(-2, 1), Vector2(-2, -1)]
		if tiles.tile_offset_axis == TileSet.TILE_OFFSET_AXIS_VERTICAL:
			points = Transform2D(PI / 2, Vector2.ZERO) * points
	return Transform2D().scaled(tiles.tile_size / 4.0) * points
