## Presses keys and moves the mouse with the events that a person's would send.
## An input is an action of the input map, or a name such as KEY_W, MOUSE_BUTTON_LEFT or MOUSE_LEFT.
extends RefCounted

const StandIns := preload("../../stand_ins.gd")

const TAP_SECONDS := 0.06
const MOUSE_BUTTONS := {"MOUSE_BUTTON_LEFT": 1, "MOUSE_BUTTON_RIGHT": 2, "MOUSE_BUTTON_MIDDLE": 3}
## While one of these is held, the pointer leads the player that way.
const MOUSE_MOVES := {
	"MOUSE_LEFT": Vector2.LEFT, "MOUSE_RIGHT": Vector2.RIGHT, "MOUSE_UP": Vector2.UP, "MOUSE_DOWN": Vector2.DOWN,
}

var _tree: SceneTree
var _held := {}  # when each is to be let go
var _holding := []
var _next_release := INF


func _init(tree: SceneTree) -> void:
	_tree = tree
	tree.root.focus_exited.connect(_forget)  # Godot then lets go of every key


## The key or button that the input is bound to, so that a game sees it however it asks. Null if it is unknown.
static func event_of(input: String) -> InputEvent:
	if InputMap.has_action(input):
		for bound in InputMap.action_get_events(input):
			if bound is InputEventKey:
				return _key(bound.keycode if bound.keycode else bound.physical_keycode, bound)
			if bound is InputEventMouseButton:
				return _button(bound.button_index)
		var action := InputEventAction.new()
		action.action = input
		return action
	if input in MOUSE_BUTTONS:
		return _button(MOUSE_BUTTONS[input])
	var code := OS.find_keycode_from_string(input.trim_prefix("KEY_")) if input.begins_with("KEY_") else KEY_NONE
	return _key(code, InputEventKey.new()) if code else null


func tick(now: float) -> void:
	if now >= _next_release:
		for input: String in _held.keys():
			if now >= _held[input]:
				_release(input)
		_next_release = _held.values().min() if _held else INF


## Holds these until then, in place of those that it held before. Taps go on.
func hold(inputs: Array, until := INF) -> void:
	for input: String in _holding:
		if input in _held and input not in inputs:
			_release(input)
	_holding = inputs
	for input: String in inputs:
		_press(input, until)


func _press(input: String, until: float) -> void:
	if input not in _held:
		_send(input, true)
	_held[input] = until
	_next_release = minf(_next_release, until)


## A press that the game sees as new, even if the input was down.
func tap(input: String, now: float, seconds := TAP_SECONDS) -> void:
	if input in _held:
		_release(input)
	_press(input, now + seconds)


static func moves_mouse(inputs: Array) -> bool:
	return inputs.any(func(input: String) -> bool: return input in MOUSE_MOVES)


## The way in which the inputs that are held move the mouse, or zero.
func mouse_move() -> Vector2:
	var sum := Vector2.ZERO
	for input: String in _holding:
		sum += MOUSE_MOVES.get(input, Vector2.ZERO) if input in _held else Vector2.ZERO
	return sum.normalized()


## `place` is in the viewport's pixels.
func point(place: Vector2) -> void:
	StandIns.warp_pointer(_tree.root.get_screen_transform() * place)
	Input.flush_buffered_events()


func _forget() -> void:
	_held.clear()


func _release(input: String) -> void:
	_held.erase(input)
	_send(input, false)


func _send(input: String, pressed: bool) -> void:
	var event := event_of(input)
	if event:
		event.set("pressed", pressed)
		if event is InputEventMouseButton:
			event.position = StandIns.pointer
			event.global_position = StandIns.pointer
		Input.parse_input_event(event)
		Input.flush_buffered_events()


static func _key(code: Key, bound: InputEventKey) -> InputEventKey:
	var event: InputEventKey = bound.duplicate()
	event.device = maxi(bound.device, 0)
	event.keycode = code
	event.physical_keycode = bound.physical_keycode if bound.physical_keycode else code
	return event


static func _button(index: MouseButton) -> InputEventMouseButton:
	var event := InputEventMouseButton.new()
	event.button_index = index
	return event
