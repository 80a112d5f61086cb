## Reports for how many steps a notifier was on screen under each kind of parent, while the camera moved.
extends "res://addons/workbench/match.gd"

var camera := Camera2D.new()
var eyes := {}
var steps := {}


func watch(label, parent, properties := {}):
	for key in properties:
		parent.set(key, properties[key])
	if not parent.get_parent():
		add_child(parent)
	eyes[label] = VisibleOnScreenNotifier2D.new()
	eyes[label].position = Vector2(400, 20)
	parent.add_child(eyes[label])
	steps[label] = 0


func _begin():
	add_child(camera)
	watch("plain", Node2D.new())
	watch("clipped", Control.new(), {"clip_contents": true, "size": Vector2(100, 100)})
	watch("repeated", Parallax2D.new(), {"repeat_size": Vector2(900, 0), "repeat_times": 3})
	var background := ParallaxBackground.new()
	background.add_child(ParallaxLayer.new())
	add_child(background)
	watch("mirrored", background.get_child(0), {"motion_mirroring": Vector2(900, 0)})
	for label in ["shown", "hidden"]:
		var viewport := SubViewport.new()
		watch(label, viewport)
		var picture := Sprite2D.new()
		picture.texture = viewport.get_texture()
		picture.visible = label == "shown"
		camera.add_child(picture)


func _tick():
	camera.position.x += 30
	for label in eyes if seconds > 0.1 else []:
		steps[label] += int(eyes[label].is_on_screen())
	if seconds >= 0.8:
		fail(JSON.stringify(steps))
