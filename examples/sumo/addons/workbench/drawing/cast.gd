## Says whose a collision shape is, by the way in which Godot games are usually put together.
extends RefCounted


## The collision object that has this shape. A tile map, a GridMap or a CSG shape is its own.
static func body_of(shape: Node) -> Node:
	return shape.get_parent() if "disabled" in shape else shape


## The node that a person would call one thing: the goblin, and not its hurtbox or the room that it is in.
static func actor_of(body: Node, player: Node) -> Node:
	var actor := body if body.scene_file_path or _is_level(body.owner, player) else body.owner
	while _is_component(actor, player):
		actor = actor.owner if actor.scene_file_path else actor.get_parent()
	if not (is_body(body) and (is_area(body) or actor.get_script() or not _is_static(body))):
		actor = body
	if player and (player == body or player.is_ancestor_of(body)):
		var is_spawned := actor.scene_file_path and not actor.owner and player.is_ancestor_of(actor)
		return actor if is_spawned else player
	return actor


## Whether it is a wall or a floor. A turret with a script is not, nor are tiles in a group such as "danger".
static func is_terrain(actor: Node) -> bool:
	if _is_static(actor):
		return not actor.get_script() or actor == actor.get_tree().current_scene
	if actor is TileMap or actor is TileMapLayer:
		return actor.get_groups().all(func(group: String) -> bool: return group.begins_with("_"))
	return actor is GridMap or actor is CSGShape3D


## Whether it is an area beside the actor's own body, such as a hurtbox or a range of sight.
static func is_sensor(body: Node, actor: Node) -> bool:
	if body == actor or not is_area(body):
		return false
	return is_body(actor) or actor.get_children().any(func(child: Node) -> bool: return is_body(child) and not is_area(child))


## Its scene's file, or else its script's, or else its own name without a number.
static func kind_of(actor: Node) -> String:
	var file := actor.scene_file_path
	if not file and actor.get_script():
		file = actor.get_script().resource_path
	if file and "::" not in file:
		return file.get_file().get_basename().capitalize()
	return actor.get_class() if actor.name.begins_with("@") else actor.name.rstrip("0123456789_").capitalize()


static func is_body(node: Node) -> bool:
	return node is CollisionObject2D or node is CollisionObject3D


static func is_area(node: Node) -> bool:
	return node is Area2D or node is Area3D


static func _is_static(node: Node) -> bool:
	return node is StaticBody2D or node is StaticBody3D


static func _is_level(scene: Node, player: Node) -> bool:
	if not scene or scene.get_parent() == scene.get_tree().root or player and scene.is_ancestor_of(player):
		return true
	return scene.get_children().any(func(child: Node) -> bool: return child is TileMap or child is TileMapLayer or child is GridMap)


## An area is part of the body that it was put in, and so is one with nothing to see part of its scene.
static func _is_component(node: Node, player: Node) -> bool:
	if not is_area(node):
		return false
	if not node.scene_file_path:
		return is_body(node.get_parent())
	if _is_level(node.owner, player):
		return false
	var is_seen := func(child: Node) -> bool: return (child is CanvasItem or child is Node3D) and "disabled" not in child
	return is_body(node.owner) or not node.get_children().any(is_seen)
