"""What `shapes` draws of a Godot game, as it arrives in the arena and in a saved replay."""

import math

import pytest
from PySide6.QtCore import QSize
from PySide6.QtGui import QImage, QPainter

import workbench
from workbench.gui.arena.painting import Viewport, colour_of
from workbench.gui.arena.picture import Picture, Trails, floor_area
from workbench.gui.theme import colours
from workbench.model.scenes import Circle, Line, Polygon

HELPERS = """
var level: Node
var hero: Node

func add(body: Node, called: String, shape: Resource, at: Variant, parent: Node = level) -> Node:
	var holder: Node = CollisionShape2D.new() if body is Node2D else CollisionShape3D.new()
	holder.shape = shape
	body.name = called
	body.position = at
	body.add_child(holder)
	parent.add_child(body)
	return body

func sized(shape: Resource, values: Dictionary) -> Resource:
	for key in values:
		shape.set(key, values[key])
	return shape

func _sketch(frame: Sketch) -> void:
	frame.player(hero, 1)
	frame.shapes(level)
"""
FLAT = """
func _begin() -> void:
	level = Node2D.new()
	hero = add(Area2D.new(), "Hero", sized(CapsuleShape2D.new(), {"radius": 20, "height": 90}), Vector2())
	hero.add_child(Camera2D.new())
	var round := sized(CircleShape2D.new(), {"radius": 20})
	var bat := add(CharacterBody2D.new(), "Bat1", round, Vector2(100, -100))
	add(Area2D.new(), "Sight", sized(CircleShape2D.new(), {"radius": 50}), Vector2(), bat)
	add(CharacterBody2D.new(), "Bat2", round, Vector2(2000, -100))
	add(Area2D.new(), "Wire", sized(SegmentShape2D.new(), {"b": Vector2(0, 60)}), Vector2(-100, -100))
	var tiles := TileSet.new()
	var atlas := TileSetAtlasSource.new()
	tiles.add_physics_layer()
	atlas.texture = ImageTexture.create_from_image(Image.create(32, 16, false, Image.FORMAT_L8))
	tiles.add_source(atlas)
	atlas.create_tile(Vector2i(0, 0))
	atlas.create_tile(Vector2i(1, 0))
	var solid := atlas.get_tile_data(Vector2i(1, 0), 0)
	solid.add_collision_polygon(0)
	solid.set_collision_polygon_points(0, 0, [Vector2(-8, -8), Vector2(8, -8), Vector2(8, 8), Vector2(-8, 8)])
	var map := TileMapLayer.new()
	map.tile_set = tiles
	for x in range(-50, 200):
		for y in range(4, 12):
			map.set_cell(Vector2i(x, y), 0, Vector2i(int(y > 7), 0))
	level.add_child(map)
	start(level)

func _tick() -> void:
	hero.position.x = 2000 * seconds
	for each in ["Bat1", "Bat2", "Wire"]:
		level.get_node(each).position.y -= 0.1
	if seconds >= 1:
		finish([0, 1], [{"coins": 0}, {"coins": 0}])
"""
DEEP = """
func _begin() -> void:
	level = Node3D.new()
	hero = add(CharacterBody3D.new(), "Hero", CapsuleShape3D.new(), Vector3(0, 1, 0))
	add(StaticBody3D.new(), "Slab", sized(BoxShape3D.new(), {"size": Vector3(40, 1, 40)}), Vector3(0, -1, 0))
	add(StaticBody3D.new(), "Post", sized(BoxShape3D.new(), {"size": Vector3(2, 6, 2)}), Vector3(-6, 3, 0))
	add(Area3D.new(), "Ghost", sized(SphereShape3D.new(), {"radius": 1}), Vector3(0, 5, 6))
	add(StaticBody3D.new(), "Rock", BoxMesh.new().create_trimesh_shape(), Vector3(12.5, 1, -6))
	var block := CSGBox3D.new()
	block.use_collision = true
	block.position = Vector3(-11.5, 1, -6)
	level.add_child(block)
	var grid := GridMap.new()
	grid.mesh_library = MeshLibrary.new()
	grid.mesh_library.create_item(0)
	grid.mesh_library.set_item_shapes(0, [BoxShape3D.new(), Transform3D()])
	grid.set_cell_item(Vector3i(4, 1, 4), 0)
	level.add_child(grid)
	start(level)

func _tick() -> void:
	if seconds >= 0.5:
		finish([0, 1], [{"coins": 0}, {"coins": 0}])
"""


def colour_at(scene, point):
    size = QSize(800, 600)
    image = QImage(size, QImage.Format.Format_RGB32)
    with QPainter(image) as painter:
        Picture().paint(painter, size, scene, Trails())
    place = Viewport(scene.stage, floor_area(size, scene.stage)).place(point)
    return image.pixelColor(place.toPoint()).name()


def legend_colours(scene):
    return {each.name: colour_of(each.ink, scene.sides[each.seat]) for each in scene.stage.legend}


def named(scene, name):
    (sprite,) = (each for each in scene.sprites if each.about == name)
    return sprite


def test_a_2d_level_is_drawn_whole_and_the_view_follows_its_camera(project, qapp):
    recorded = workbench.record(project(HELPERS + FLAT))
    workbench.save_replay(recorded, "flat.replay")
    for replay in recorded, workbench.open_replay("flat.replay"):
        first, last = replay.scene(0), replay.scene(replay.synopsis.frames - 2)
        legend = legend_colours(first)
        assert list(legend) == ["Player", "Bat", "Wire", "Floor", "Walls"]
        assert len(set(legend.values())) == len(legend)
        assert legend["Player"] == colours().b

        (capsule,) = named(first, "Player").shapes[0].shapes
        assert isinstance(capsule, Polygon)
        pixel = max(y for _, y in capsule.points) / 45
        assert max(math.hypot(*each) for each in capsule.points) == pytest.approx(45 * pixel, rel=0.01)
        assert {type(each) for each in named(first, "Bat").shapes[0].shapes} == {Circle, Line}
        assert [type(each) for each in named(first, "Wire").shapes[0].shapes] == [Line]
        assert len(first.sprites[0].shapes[0].shapes) == 2  # The 2,000 tiles have been joined.

        for scene in first, last:
            x, y = named(scene, "Player").position
            assert math.hypot(x, y) < 2  # The camera is a step behind.
            assert colour_at(scene, (x, y)) == legend["Player"]
            assert colour_at(scene, named(scene, "Bat").position) == legend["Bat"]
            assert colour_at(scene, (x, y - 100 * pixel)) == legend["Floor"]
            assert colour_at(scene, (x, y - 160 * pixel)) == legend["Walls"]
        assert named(first, "Bat").name != named(last, "Bat").name


def test_a_3d_level_is_drawn_from_above(project, qapp):
    scene = workbench.record(project(HELPERS + DEEP)).scene(1)
    legend = legend_colours(scene)
    metre = 2 * named(scene, "Player").shapes[0].shapes[0].radius
    for name, (x, z) in {"Player": (0, 0), "Walls": (-6, 0), "Ghost": (0, 6), "Floor": (6, 0)}.items():
        assert colour_at(scene, (x * metre, -z * metre)) == legend[name]
    assert colour_at(scene, (9 * metre, -9 * metre)) == legend["Walls"]  # This is the GridMap's cell.
    for x in -12, 12:  # A mesh's walls are lines.
        assert colour_at(scene, (x * metre, 6 * metre)) not in (legend["Floor"], colours().floor)
