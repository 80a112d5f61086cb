## One match. Extend this script, write _begin and _tick, and call finish when the match is over.
## Every match has a new instance, and randf() and its kin are already seeded.
extends Node

const _Autoloads := preload("autoloads.gd")
const Parameters := preload("parameters.gd")
const Sketch := preload("sketch.gd")
const _Sliders := preload("sliders.gd")

## Each seat's parameters, by name. There are as many as game.toml has seats.
var players: Array
var rules: Dictionary
## For a RandomNumberGenerator of your own.
var match_seed: int
## Game time so far.
var seconds := 0.0
## Empty until the match is over.
var result := {}

var _ticks := 0  # since the game last changed their rate
var _ticks_per_second := Engine.physics_ticks_per_second
var _earlier_seconds := 0.0
var _plan: Dictionary
var _autoloads: _Autoloads
var _recording: Sketch
var _person := -1  # their seat
var _has_person := false  # The script has asked about that seat.
var _tuned: Variant  # In live play, it has the values that each object was given, by the object's id.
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


## Called in live play when `players` or `rules` have changed. What was given to `apply` or `apply_to_all`
## follows by itself, so this is for values that you use in some other way.
func _changed() -> void:
	pass


## Whether a person plays this seat, as in live play. If so, leave it to your game's own controls.
func is_person(seat: int) -> bool:
	_has_person = _has_person or seat == _person
	return seat == _person


## Makes `scene` the current scene. Apply parameters first, so that its _ready sees them.
func start(scene: Node) -> void:
	var tree := get_tree()
	scene.tree_entered.connect(tree.set_current_scene.bind(scene), CONNECT_ONE_SHOT)
	var last := scene
	while last.get_child_count():
		last = last.get_child(-1)
	last.tree_entered.connect(_autoloads.enter.bind(true), CONNECT_ONE_SHOT)
	tree.root.add_child(scene)


## Sets the properties of `target` that have these names, again if the game overwrites them as it starts.
func apply(values: Dictionary, target: Object) -> void:
	_hold_sliders(values, target, {}, target as Node if is_instance_valid(target) else null)


## The same for every autoload with this script, and every such node that enters the tree from now on.
## For the script of a resource, it is for every such resource in a variable of a node.
## Each keeps its own value while a slider is at its default, and has it scaled as the slider moves.
func apply_to_all(values: Dictionary, script: Script) -> void:
	_unmet.append(script)
	var owner_at := (players + [rules]).find_custom(func(each: Dictionary) -> bool: return is_same(each, values))
	var defaults: Dictionary = _plan.defaults[maxi(owner_at, 0)] if _plan else {}
	var is_resource := ClassDB.is_parent_class(script.get_instance_base_type(), "Resource")
	var apply_within := func(node: Node) -> void:
		for candidate: Object in _resources_in(node, {}) if is_resource else [node]:
			if is_instance_of(candidate, script):
				_unmet.erase(script)
				_hold_sliders(values, candidate, defaults, node)
	for node in get_tree().root.find_children("*", "", true, false):
		apply_within.call(node)
	get_tree().node_added.connect(apply_within)
	if is_resource:  # which a node may load as it gets ready
		get_tree().node_added.connect(func(node: Node) -> void: _when_ready(node, apply_within.bind(node)))


## Ends the match with the player's outcome, which is "won", "lost" or "timeout", or with a score for each seat.
## Metrics are by seat too, as in finish([1, 0], [{"shoves": 7}, {"shoves": 2}]). One seat needs no brackets.
## An outcome may have scores as well, as in finish("lost", {"hits": 7}, 1200).
func finish(ending: Variant, metrics: Variant = null, scores: Variant = null) -> void:
	for script in _unmet:
		fail("nothing in the match had the script %s; start a scene that uses it" % script.resource_path)
	if result:
		return
	result = {"outcome": ending} if ending is String or ending is StringName else {"scores": ending}
	if scores != null:
		result.scores = scores
	result.seconds = seconds
	result.metrics = metrics if metrics else players.map(func(_each: Dictionary) -> Dictionary: return {})
	if _has_person:
		result.person = true
	result = _as_json(result)
	if _recording:
		_draw_frame()
		if not _recording.is_blank():
			result.scenes = _recording.to_scenes()


## Ends the match as a failure, which counts as neither a win nor a loss.
func fail(reason: String) -> void:
	if not result:
		result = {"error": reason}


## For the runner.
func run_begin(job: Dictionary, plan: Dictionary, autoloads: _Autoloads) -> void:
	_plan = plan
	_autoloads = autoloads
	players = job.players
	rules = job.rules
	match_seed = int(job.seed)
	if "person" in job:
		_tuned = {}
		_person = -1 if job.person == null else int(job.person)
	if job.record:
		_recording = Sketch.new(get_viewport())
	_begin()
	if not get_tree().current_scene:
		autoloads.enter(true)
	if _recording and not result:
		_draw_frame()


## For the runner.
func run_tick() -> void:
	if result:
		return
	if Engine.physics_ticks_per_second != _ticks_per_second:
		_ticks_per_second = Engine.physics_ticks_per_second
		_earlier_seconds = seconds
		_ticks = 0
	_ticks += 1
	seconds = _earlier_seconds + float(_ticks) / _ticks_per_second
	_tick()
	if _recording and not result:
		_draw_frame()


## For the runner. The dictionaries stay the same ones, so that later spawns get the new values.
func run_change(order: Dictionary) -> void:
	var owners := players + [rules]
	var wanted: Array = order.players + [order.rules]
	var has_changed := false
	for at in mini(owners.size(), wanted.size()):
		var values: Dictionary = owners[at]
		var before := values.duplicate()
		for key: String in values:
			values[key] = wanted[at].get(key, values[key])
		if values == before:
			continue
		has_changed = true
		for id: int in _tuned.keys():
			if not is_instance_id_valid(id):
				_tuned.erase(id)
			elif _tuned[id].any(func(given: Dictionary) -> bool: return is_same(given, values)):
				_Sliders.move(before, values, instance_from_id(id))
	if has_changed:
		_changed()


## Puts a mark on the replay's timeline.
func event(what: String, seat := -1) -> void:
	if _recording:
		_recording.event(what, seat)


func _draw_frame() -> void:
	_sketch(_recording)
	_recording.end_frame()


## `node` is the one with which the target starts, if any.
func _hold_sliders(values: Dictionary, target: Object, defaults: Dictionary, node: Node) -> void:
	var problem := _Sliders.hold(values, target, defaults)
	if problem:
		fail(problem)
		return
	var id := target.get_instance_id()
	if _tuned != null:
		_tuned.get_or_add(id, []).append(values)
	# Twice deferred, it comes after what a spawner or a _ready has deferred.
	var release := func() -> void: _Sliders.release.call_deferred(instance_from_id(id))
	if node and not node.is_node_ready():
		_when_ready(node, _Sliders.check.bind(target))
		_when_ready(node, func() -> void: release.call_deferred())
	else:
		release.call_deferred()


static func _when_ready(node: Node, action: Callable) -> void:
	if not node.is_node_ready():
		node.ready.connect(func() -> void: action.call(), CONNECT_ONE_SHOT)


## Those with a script, in its variables, also in arrays, in dictionaries and in each other.
static func _resources_in(holder: Variant, found: Dictionary) -> Array:
	var held := []
	if holder is Array or holder is Dictionary:
		held = holder if holder is Array else holder.values()
	elif holder.get_script():
		held = holder.get_script().get_script_property_list().map(func(each): return holder.get(each.name))
	for value: Variant in held:
		if value is Array or value is Dictionary:
			_resources_in(value, found)
		elif is_instance_valid(value) and value is Resource and value not in found:
			found[value] = true
			_resources_in(value, found)
	return found.keys()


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
