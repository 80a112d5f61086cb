## Follows something that game.toml points at: NODE:SIGNAL, NODE:freed or NODE:EXPRESSION.
## With a scene's file in front, as in goblin.tscn:.:died, it follows every instance of that scene.
extends RefCounted

## The node that is followed now, or the first of them. It is null until there is one.
var node: Node:
	get:
		return _nodes[0] if _nodes else null
## It has happened only in that its node went with others, as when the game changes its scene.
var is_swept_away := false

var _text: String
var _file := ""
var _path: String
var _what: String
var _nodes: Array[Node] = []
var _expression := Expression.new()
var _counts := false  # signals, and not the values of an expression
var _total := 0.0  # of the signals, or of the last values of nodes that are gone
var _was_false := false
var _became_true := false
var _was_found := false
var _has_worked := false
var _error := ""
var _measure: Expression  # how far a comparison's two sides are apart
var _distance := 1.0
var _farthest := 0.0


func _init(text: String, scene: Node, tree: SceneTree) -> void:
	_text = text
	var parts := text.strip_edges().trim_prefix("res://").split(":")
	if parts[0].get_extension() in ["tscn", "scn"]:
		_file = "res://" + parts[0]
		parts.remove_at(0)
	_path = parts[0].strip_edges().trim_prefix("$").trim_prefix("/root/") if parts else ""
	_what = ":".join(parts.slice(1)).strip_edges()
	if _expression.parse(_what, ["instances"]) != OK:
		_error = _expression.get_error_text()
	var sides := RegEx.create_from_string(r"^([^<>=!]+)(?:[<>]=?|==)([^<>=]+)$").search(_what)
	if sides:
		_measure = Expression.new()
		if _measure.parse("abs((%s) - (%s))" % [sides.get_string(1), sides.get_string(2)], ["instances"]) != OK:
			_measure = null
	if not _file:
		_follow(find(_path, scene, tree))
	tree.node_added.connect(_on_added)


## A path starts at the scene's root, or with the name of an autoload.
static func find(path: String, scene: Node, tree: SceneTree) -> Node:
	var found := scene.get_node_or_null(path.trim_prefix("/root/"))
	return found if found else tree.root.get_node_or_null(path)


## A comparison counts once it turns true, so that "no enemies left" does not hold before the first comes.
func has_happened() -> bool:
	if _counts:
		return _total > 0
	for each: Node in _bases():
		_compare(each)
	return _became_true


## How often the signal was emitted, or the expression's value now. Several nodes' are added up.
func value() -> float:
	var sum := _total
	for each: Node in [] if _counts else _bases():
		sum += _number(_evaluate(each))
	return sum


## For a comparison of numbers, the share of the greatest distance between them that is left. Otherwise 1.
func remaining() -> float:
	if _measure and not _counts and _bases():
		var distance: Variant = _measure.execute([_nodes.size()], _bases()[0], false)
		if not _measure.has_execute_failed():
			_distance = _number(distance)
			_farthest = maxf(_farthest, _distance)
	return _distance / _farthest if _farthest else 1.0


## Says why it could never have been seen, or returns "". An instance of a scene need not turn up.
func problem(must_be_found: bool) -> String:
	if must_be_found and not (_was_found or _file):
		return "%s: the match never had a node %s" % [_text.trim_suffix(":freed"), _path]
	if _error and not (_has_worked or _counts):
		return "%s is no signal of that node, and as an expression it fails: %s" % [_text, _error]
	return ""


func _on_added(added: Node) -> void:
	if _file:
		if added.scene_file_path == _file:
			_follow(added.get_node_or_null(_path))
	elif not _nodes and added.name == _path.get_slice("/", 0):
		_follow(added.get_node_or_null("." + _path.trim_prefix(added.name)))


func _follow(found: Node) -> void:
	if not found or found in _nodes:
		return
	_was_found = true
	_nodes.append(found)
	_counts = _what == "freed" or found.has_signal(_what)
	if found.has_signal(_what) and not found.is_connected(_what, _on_signal):
		found.connect(_what, _on_signal)
	found.tree_exiting.connect(_on_exiting.bind(found), CONNECT_ONE_SHOT)


func _on_signal(..._arguments: Array) -> void:
	_total += 1


## A node that dies is often gone before the next step, so this is the last chance to look at it.
func _on_exiting(leaving: Node) -> void:
	if _what == "freed" or _is_of_all():
		is_swept_away = not leaving.is_queued_for_deletion()
	if _what == "freed":
		_total += 1
	elif not (_counts or _is_of_all()):
		_compare(leaving)
		_total += _number(_evaluate(leaving))
	_nodes.erase(leaving)


func _is_of_all() -> bool:
	return _what.begins_with("instances")


func _bases() -> Array:
	return [null] if _is_of_all() else _nodes


func _compare(base: Node) -> void:
	var holds: Variant = _evaluate(base)
	_became_true = _became_true or (_was_false and _number(holds) != 0)
	_was_false = _was_false or _number(holds) == 0


## It is null where it fails, as on a variable that gets its value only later.
func _evaluate(base: Node) -> Variant:
	var found: Variant = _expression.execute([_nodes.size()], base, false)
	if _expression.has_execute_failed():
		_error = _error if _error else _expression.get_error_text()
		return null
	_has_worked = true
	return found


## A label's text counts as the number in it.
static func _number(found: Variant) -> float:
	if found is String:
		return float(found.to_int())
	return float(found) if found is float or found is int or found is bool else float(found != null)
