## Plays in real time, one match for each order with a new id, and acts on the other orders as they come.
## Every frame is as long as in a background match. Speed and pause change only how soon the next one comes,
## so the game's own pause and time scale stay its own.
extends "../session.gd"

const Banner := preload("banner.gd")
const Orders := preload("orders.gd")
const Values := preload("values.gd")

const FEELINGS := {KEY_1: "too easy", KEY_2: "right", KEY_3: "too hard"}
const KEYPAD := {KEY_KP_1: KEY_1, KEY_KP_2: KEY_2, KEY_KP_3: KEY_3, KEY_KP_ENTER: KEY_ENTER}
const GONE := "The workbench has gone. The game goes on with the last values, and keeps no matches."
const READY := "Click here or press a key to begin"
const GONE_MSEC := 6000  # It is shown for so long.
const LAST_LOOK_MSEC := 1000  # Keys that were meant for the match must not rate it.
const POLL_USEC := 4000
const STILL_DRAW_MSEC := 100
const MOST_BEHIND_USEC := 250_000  # After a longer hitch it does not try to catch up.
const SLOWEST_DRAW_MSEC := 66

var _orders := Orders.new(OS.get_environment("WORKBENCH_LIVE"))
var _values: Values
var _banner: Banner
var _id := 0  # of the match that is shown, and 0 between two
var _ending := ""  # It is said once the person's match is over.
var _ended_at := 0
var _attended_at := 0  # when the workbench was last known to be there
var _drawn_at := 0
var _is_closing := false
var _is_at_the_keys := false  # The person has asked for this match in this window.
var _waiting := []  # the settings of a match that stands at its first frame, until the person is ready
var _position := Vector2i.MAX
var _first_sizes := []
var _was_resized := false


## The cleaner keeps from match to match only what was there before it, so resources and connections come first.
func serve() -> void:
	_values = Values.new(_tree, _plan.get("places", {}))
	_tree.root.window_input.connect(_on_input)
	_tree.root.close_requested.connect(func() -> void: _is_closing = true)
	RenderingServer.frame_post_draw.connect(_on_drawn)
	if "window" in _orders.last:
		DisplayServer.window_set_position(Vector2i(_orders.last.window[0], _orders.last.window[1]))
	super()


func _play_all(script: Script) -> void:
	_banner = Banner.new(_tree.root)
	_cleaner.keeps_window = true
	while true:
		await _play_order(script, _orders.last.duplicate(true))
		while _orders.last.id == _id:
			await _tree.process_frame
		_id = 0
		_ending = ""
		_cleaner.keeps_input = StandIns.by_person and _orders.last.person != null
		if not await _cleaner.clean():
			_results.write({"id": int(_orders.last.id), "relaunch": true})
			return


func close() -> void:
	_banner = null
	super()


func _play_order(script: Script, order: Dictionary) -> void:
	_id = int(order.id)
	StandIns.by_person = order.person != null
	_waiting = _settings() if StandIns.by_person and _windowed and not _is_at_the_keys else []
	_is_at_the_keys = false
	_was_resized = false
	_errors.forget()
	_values.renew(order)
	_errors.keep()  # A match with other values than the sliders' must not pass for theirs.
	_results.write({"id": _id, "heard": int(order.serial), "progress": 0})
	var result := await _play(script, order)
	if _orders.last.id != _id:
		return
	_results.write(result.merged({"id": _id, "resized": _was_resized}))
	_ended_at = Time.get_ticks_msec()
	if "error" in result:
		_ending = "The match failed: %s\nEnter: try again" % result.error
	elif "person" in result:
		var words := {"won": "You won", "lost": "You lost", "timeout": "Out of time"}
		var ending: String = words.get(result.get("outcome"), "It is over")
		var scores: Array = result.get("scores", []) if "outcome" in result else []
		var score: String = ", with a score of %s" % String.num(scores[-1], 2).trim_suffix(".0") if scores else ""
		_ending = "%s after %.1f s%s. How was that?\n" % [ending, result.seconds, score]
		_ending += "1: too easy      2: right      3: too hard      Enter: play again"
	elif StandIns.by_person:
		_ending = "Enter: play again"


func _listen() -> void:
	if _windowed and _position != DisplayServer.window_get_position():
		_position = DisplayServer.window_get_position()
		_results.write({"id": _id, "window": [_position.x, _position.y]})
	if not _orders.poll() or not _id:
		return
	var order := _orders.last
	var is_there := is_instance_valid(_played)
	if order.id != _id:
		if is_there:
			_played.fail("it was dropped")
		return
	_values.change(order)
	if is_there:
		_played.run_change(order)
	_results.write({"id": _id, "heard": int(order.serial), "progress": _played.seconds if is_there else 0.0})


## A frame that is late is not drawn, so that a slow screen or a high speed does not slow the game.
func _keep_time() -> void:
	if not _banner:
		return
	_wait()
	_note_sizes()
	if _is_still():
		_stand_still()
	_banner.show(_words())
	var now := Time.get_ticks_usec()
	var length := roundi(StandIns.frame_seconds * 1e6 / (1.0 if _orders.is_silent else _orders.last.speed))
	_frame_due = maxi(_frame_due, now - MOST_BEHIND_USEC) + length
	var is_late := now > _frame_due + length and Time.get_ticks_msec() < _drawn_at + SLOWEST_DRAW_MSEC
	RenderingServer.render_loop_enabled = _id != 0 and not is_late


## Waiting after the picture, and not before it, keeps the controls from lagging.
func _on_drawn() -> void:
	_drawn_at = Time.get_ticks_msec()
	_wait()


func _wait() -> void:
	_listen()
	while _id and Time.get_ticks_usec() < _frame_due:
		OS.delay_usec(clampi(_frame_due - Time.get_ticks_usec(), 0, POLL_USEC))
		_listen()


func _settings() -> Array:
	return [_orders.last.players, _orders.last.rules, _orders.last.speed]


## The first sizes are those that the game has chosen, or that the desktop has given it.
func _note_sizes() -> void:
	var root := _tree.root
	var sizes := [root.size] if _plan.get("reads_window") else []
	sizes += [root.get_visible_rect().size] if _plan.get("reads_view") else []
	if _id and not _first_sizes:
		_first_sizes = sizes
	_was_resized = _was_resized or (_id != 0 and sizes != _first_sizes)


func _is_still() -> bool:
	var is_wanted: bool = _orders.last.paused or _is_asking() or not _waiting.is_empty()
	return is_wanted and _orders.last.id == _id and not (_orders.is_silent or _is_closing)


func _is_asking() -> bool:
	return _ending and Time.get_ticks_msec() > _ended_at + LAST_LOOK_MSEC and not _orders.is_silent


func _stand_still() -> void:
	var was_muted := AudioServer.is_bus_mute(0)
	AudioServer.set_bus_mute(0, true)
	Input.mouse_mode = Input.MOUSE_MODE_VISIBLE
	while _is_still():
		DisplayServer.process_events()
		_banner.show(_words())
		if Time.get_ticks_msec() > _drawn_at + STILL_DRAW_MSEC:
			RenderingServer.force_draw()
		OS.delay_usec(POLL_USEC)
		_listen()
	AudioServer.set_bus_mute(0, was_muted)
	StandIns.mouse_mode = StandIns.mouse_mode
	_frame_due = Time.get_ticks_usec()


func _words() -> String:
	if _orders.is_silent:
		return GONE if Time.get_ticks_msec() < _attended_at + GONE_MSEC else ""
	_attended_at = Time.get_ticks_msec()
	if _is_asking():
		return _ending
	return "Paused from the workbench" if _orders.last.paused else READY if _waiting and _id else ""


func _on_input(event: InputEvent) -> void:
	if not event.is_pressed() or event.is_echo():
		return
	if _waiting and _id and not _orders.last.paused:
		if _waiting != _settings() and not _orders.is_silent:  # Only a new match has these from its start.
			_ask_for_another("")
		_waiting = []
	if not _is_asking():
		return
	var key: int = KEYPAD.get(event.physical_keycode, event.physical_keycode) if event is InputEventKey else 0
	if key in FEELINGS or key == KEY_ENTER or (event is InputEventJoypadButton and event.button_index == JOY_BUTTON_START):
		_ask_for_another(FEELINGS.get(key, ""))


func _ask_for_another(felt: String) -> void:
	_is_at_the_keys = true
	_results.write({"id": _id, "again": true, "felt": felt})
