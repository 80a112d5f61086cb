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


## The cleaner keeps from match to match only what was there before it, so resources and connections come first.
func serve() -> void:
	_values = Values.new(_tree, _plan.get("places", {}))
	_tree.root.window_input.connect(_on_input)
	_tree.root.close_requested.connect(func() -> void: _is_closing = true)
	RenderingServer.frame_post_draw.connect(_on_drawn)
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
		if not await _cleaner.clean():
			_results.write({"id": int(_orders.last.id), "relaunch": true})
			return


func close() -> void:
	_banner = null
	super()


func _play_order(script: Script, order: Dictionary) -> void:
	_id = int(order.id)
	StandIns.by_person = order.person != null
	_errors.forget()
	_values.renew(order)
	_errors.keep()  # A match with other values than the sliders' must not pass for theirs.
	_results.write({"id": _id, "heard": int(order.serial), "progress": 0})
	var result := await _play(script, order)
	if _orders.last.id != _id:
		return
	_results.write(result.merged({"id": _id}))
	_ended_at = Time.get_ticks_msec()
	if "error" in result:
		_ending = "The match failed: %s\nEnter: try again" % result.error
	elif "person" in result:
		var words := {"won": "You won", "lost": "You lost", "timeout": "Out of time"}
		var ending: String = words.get(result.get("outcome"), "It is over")
		_ending = "%s after %.1f s. How was that?\n" % [ending, result.seconds]
		_ending += "1: too easy      2: right      3: too hard      Enter: play again"
	elif StandIns.by_person:
		_ending = "Enter: play again"


func _listen() -> void:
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


func _is_still() -> bool:
	var is_wanted: bool = _orders.last.paused or _is_asking()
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
	return _ending if _is_asking() else "Paused from the workbench" if _orders.last.paused else ""


func _on_input(event: InputEvent) -> void:
	if not (_is_asking() and event.is_pressed() and not event.is_echo()):
		return
	var key: int = KEYPAD.get(event.physical_keycode, event.physical_keycode) if event is InputEventKey else 0
	if key in FEELINGS or key == KEY_ENTER or (event is InputEventJoypadButton and event.button_index == JOY_BUTTON_START):
		_results.write({"id": _id, "again": true, "felt": FEELINGS.get(key, "")})
