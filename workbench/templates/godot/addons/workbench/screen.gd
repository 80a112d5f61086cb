## Without a window Godot draws nothing, so nothing is ever on screen. This does for the notifiers and enablers
## what its renderer would do, by the same rules and at the same point in the frame.
extends RefCounted

const LEAST_ALPHA := 0.007
const ENABLED_MODES := [Node.PROCESS_MODE_INHERIT, Node.PROCESS_MODE_ALWAYS, Node.PROCESS_MODE_WHEN_PAUSED]

## Why it cannot tell what is on screen, if so.
var obstacle := ""

var _tree: SceneTree
var _viewports := {}
var _occluders := {}
var _pictures := {}  # the nodes that may show a viewport's texture
var _without_particles := {}  # the ids of such scenes
var _notifiers := {}  # whether each is on screen
var _earlier := {}  # with physics interpolation, a frame shows the 2D ones where they were a step earlier
var _steps := 0  # in this frame


## Only a node is told when its parent's interpolation is reset.
class ResetListener extends Node:
	signal reset

	func _notification(what: int) -> void:
		if what == NOTIFICATION_RESET_PHYSICS_INTERPOLATION:
			reset.emit()


func _init(tree: SceneTree) -> void:
	_tree = tree
	tree.node_added.connect(_on_added)
	tree.node_removed.connect(_on_removed)
	tree.physics_frame.connect(_before_step)


static func is_notifier(node: Object) -> bool:
	return node is VisibleOnScreenNotifier2D or node is VisibleOnScreenNotifier3D


func shows(notifier: Node) -> bool:
	return _notifiers.get(notifier, false)


## A real renderer draws a random number for each GPU emitter that is made, which shifts all that follow.
func roll_for_particles(made: Node, scene: Object) -> void:
	if scene.get_instance_id() in _without_particles:
		return
	var emitters := ([made] + made.find_children("*", "", true, false)).filter(_is_emitter)
	emitters.map(_roll_for)
	if not emitters:
		_without_particles[scene.get_instance_id()] = true


func draw() -> void:
	RenderingServer.frame_pre_draw.emit()
	if _notifiers:
		for notifier: Variant in _changed():
			if is_instance_valid(notifier) and notifier in _notifiers:
				_announce(notifier, not _notifiers[notifier])
		_earlier.keys().map(_note_place)
	_steps = 0
	RenderingServer.frame_post_draw.emit()


func _on_added(node: Node) -> void:
	if is_notifier(node):
		_notifiers[node] = false
		if node is Node2D and node.is_physics_interpolated_and_enabled():
			_note_place(node)
			var listener := ResetListener.new()
			listener.reset.connect(_note_place.bind(node))
			listener.tree_exited.connect(listener.queue_free)
			node.add_child(listener, false, Node.INTERNAL_MODE_BACK)
	elif node is Viewport:
		_viewports[node] = true
	elif node is OccluderInstance3D:
		_occluders[node] = true
	elif node is Sprite2D or node is Sprite3D or node is TextureRect:
		_pictures[node] = true
	elif _is_emitter(node):
		_roll_for(node)


static func _is_emitter(node: Node) -> bool:
	return node is GPUParticles2D or node is GPUParticles3D


static func _roll_for(emitter: Node) -> void:
	if not emitter.has_meta(&"_rolled"):
		emitter.set_meta(&"_rolled", true)
		randi()


func _on_removed(node: Node) -> void:
	for nodes: Dictionary in [_notifiers, _viewports, _occluders, _pictures, _earlier]:
		nodes.erase(node)


func _before_step() -> void:
	if _steps:
		_earlier.keys().map(_note_place)
	_steps += 1


func _note_place(notifier: Node2D) -> void:
	if notifier.is_inside_tree():
		_earlier[notifier] = notifier.global_transform


func _changed() -> Array:
	var drawn := _viewports.keys().filter(_is_drawn)
	var changed := []
	for notifier: Node in _notifiers:
		var seen := false
		for viewport: Viewport in drawn if notifier.is_visible_in_tree() else []:
			seen = seen or (_sees_2d(viewport, notifier) if notifier is Node2D else _sees_3d(viewport, notifier))
		if seen != _notifiers[notifier]:
			changed.push_front(notifier)
	return changed


func _announce(notifier: Node, on_screen: bool) -> void:
	_notifiers[notifier] = on_screen
	notifier.emit_signal(&"screen_entered" if on_screen else &"screen_exited")
	if is_instance_valid(notifier) and (notifier is VisibleOnScreenEnabler2D or notifier is VisibleOnScreenEnabler3D):
		var enabled := notifier.get_node_or_null(notifier.enable_node_path)
		if enabled:
			enabled.process_mode = ENABLED_MODES[notifier.enable_mode] if on_screen else Node.PROCESS_MODE_DISABLED


func _is_drawn(viewport: Viewport) -> bool:
	if viewport is not SubViewport:
		return viewport.visible
	if viewport.render_target_update_mode != SubViewport.UPDATE_WHEN_VISIBLE:
		return viewport.render_target_update_mode != SubViewport.UPDATE_DISABLED
	# If no node shows it, a material does.
	var showing := _pictures.keys().filter(func(node: Node) -> bool: return _is_of(node.texture, viewport))
	return not showing or showing.any(func(node: Node) -> bool: return node.is_visible_in_tree())


static func _is_of(texture: Texture2D, viewport: Viewport) -> bool:
	if texture is not ViewportTexture:
		return false
	var scene := texture.get_local_scene()
	return scene.get_node_or_null(texture.viewport_path) == viewport if scene else texture == viewport.get_texture()


func _sees_2d(viewport: Viewport, notifier: VisibleOnScreenNotifier2D) -> bool:
	var canvas := viewport.canvas_transform
	if viewport == notifier.get_viewport():
		canvas = notifier.get_canvas_transform()
	elif notifier.get_canvas() != viewport.find_world_2d().canvas:
		return false
	var place: Transform2D = _earlier.get(notifier, notifier.global_transform)
	canvas = viewport.global_canvas_transform * canvas
	var area := canvas * place * notifier.rect.expand(Vector2.ZERO)
	var unclipped := viewport.get_visible_rect()
	var item: CanvasItem = notifier
	var alpha := 1.0
	var layers := viewport.canvas_cull_mask
	while item:
		alpha *= item.modulate.a
		if alpha < LEAST_ALPHA or not item.visibility_layer & layers:
			return false
		if item is Control and item.clip_contents:
			# Godot skips what is inside only when none of the control is on screen.
			unclipped = unclipped.intersection(canvas * item.get_global_transform() * Rect2(Vector2.ZERO, item.size))
			if unclipped.size.x < 0.5 or unclipped.size.y < 0.5:
				return false
		elif item is Parallax2D:
			area = _repeated(area, canvas * item.get_global_transform(), item.repeat_size, item.repeat_times)
		elif item is ParallaxLayer:
			area = _repeated(area, canvas * item.get_global_transform(), item.motion_mirroring, 1)
		item = null if item.top_level else item.get_parent() as CanvasItem
	return viewport.get_visible_rect().intersects(area, true)


## The bounds of all the copies that a parallax layer draws.
static func _repeated(area: Rect2, layer: Transform2D, size: Vector2, times: int) -> Rect2:
	var offsets := Transform2D(layer.x, layer.y, Vector2.ZERO) * Rect2(-size * (times >> 1), size * times)
	return Rect2(area.position + offsets.position, area.size + offsets.size)


func _sees_3d(viewport: Viewport, notifier: VisibleOnScreenNotifier3D) -> bool:
	var camera := viewport.get_camera_3d()
	if not camera or viewport.disable_3d or not camera.cull_mask & notifier.layers:
		return false
	if camera.get_world_3d() != notifier.get_world_3d():
		return false
	var box := notifier.get_global_transform_interpolated() * notifier.aabb
	for plane in camera.get_frustum():
		if plane.distance_to(box.get_center()) >= plane.normal.abs().dot(box.size) / 2.0:
			return false
	if viewport.use_occlusion_culling and _occluders:
		obstacle = (
			"%s may be hidden by %s, which only a window can tell. "
			+ "Turn off use_occlusion_culling on the viewport in the match script, and in the game"
		) % [notifier.get_path(), _occluders.keys()[0].get_path()]
	return true
