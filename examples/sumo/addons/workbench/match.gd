## One match. Extend this script, write _begin and _tick, and call finish when the match is over.
## Every match has a new instance, and randf() and its kin are already seeded.
extends Node

const Parameters := preload("parameters.gd")
const Sketch := preload("sketch.gd")

## Each seat's parameters, by name.
var players: Array
var rules: Dictionary
## For a RandomNumberGenerator of your own.
var match_seed: int
## Game time so far.
var seconds := 0.0
## Empty until the match is over.
var result := {}

var _ticks := 0
var _recording: Sketch
var _unmet: Array[Script] = []  # given to apply_to_all, and not yet seen in the tree


## Builds the match: make the scene, apply the parameters, and start it.
func _begin() -> void:
	fail("%s needs a function _begin" % get_script().resource_path)


## Called after every physics step.
func _tick() -> void:
	pass


## Draws this moment for the workbench's arena. It is called only in a match that is being watched.
func _sketch(_frame: Sketch) -> void:
	pass


## Makes `scene` the current scene. Apply parameters first, so that its _ready sees them.
func start(scene: Node) -> void:
	var tree := get_tree()
	scene.tree_entered.connect(tree.set_current_scene.bind(scene), CONNECT_ONE_SHOT)
	tree.root.add_child(scene)


## Sets the properties of `target` that have these names.
func apply(values: Dictionary, target: Object) -> void:
	var problem := Parameters.apply(values, target)
	if problem:
		fail(problem)


## The same for every node with this script that enters the tree from now on, just before its _ready.
## For the script of a resource, it is for every such resource in a variable of such a node.
func apply_to_all(values: Dictionary, script: Script) -> void:
	_unmet.append(script)
	get_tree().node_added.connect(func(node: Node) -> void: _apply_within(node, values, script))


## Ends the match. Both lists are by seat, as in finish([1, 0], [{"shoves": 7}, {"shoves": 2}]).
func finish(scores: Array, metrics: Array = [{}, {}]) -> void:
	for script in _unmet:
		fail("nothing in the match had the script %s; start a scene that uses it" % script.resource_path)
	if result:
		return
	result = {"scores": _as_json(scores), "seconds": seconds, "metrics": _as_json(metrics)}
	if _recording:
		_draw_frame()
		if not _recording.is_blank():
			result.scenes = _recording.to_scenes()


## Ends the match as a failure, which counts as neither a win nor a loss.
func fail(reason: String) -> void:
	if not result:
		result = {"error": reason}


## For the runner.
func run_begin(job: Dictionary) -> void:
	players = job.players
	rules = job.rules
	match_seed = int(job.seed)
	if job.record:
		_recording = Sketch.new(get_viewport())
	_begin()
	if _recording and not result:
		_draw_frame()


## For the runner.
func run_tick() -> void:
	if result:
		return
	_ticks += 1
	seconds = float(_ticks) / Engine.physics_ticks_per_second
	_tick()
	if _recording and not result:
		_draw_frame()


## Puts a mark on the replay's timeline.
func event(what: String, seat := -1) -> void:
	if _recording:
		_recording.event(what, seat)


func _draw_frame() -> void:
	_sketch(_recording)
	_recording.end_frame()


func _apply_within(node: Node, values: Dictionary, script: Script) -> void:
	var candidates: Array = [node]
	if node.get_script() and ClassDB.is_parent_class(script.get_instance_base_type(), "Resource"):
		candidates = node.get_script().get_script_property_list().map(func(each): return node.get(each.name))
	for candidate in candidates:
		if is_instance_valid(candidate) and is_instance_of(candidate, script):
			_unmet.erase(script)
			apply(values, candidate)


## A copy with null for each NaN and infinity, which JSON lacks. The workbench fails such a match.
static func _as_json(value: Variant) -> Variant:
	if value is Array:
		return value.map(_as_json)
	if value is Dictionary:
		var copy := {}
		for key in value:
			copy[key] = _as_json(value[key])
		return copy
	return null if value is float and not is_finite(value) else value
