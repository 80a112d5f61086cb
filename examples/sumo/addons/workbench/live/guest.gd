## While the workbench waits for the editor, its lines in override.cfg make this an autoload.
## It gives the sliders' values to the game, which otherwise runs as it always does.
extends Node

const Banner := preload("banner.gd")
const Lines := preload("../lines.gd")
const Orders := preload("orders.gd")
const Values := preload("values.gd")

const GONE := "The workbench has gone. The game goes on with the last values."
const JOINED := "The workbench's sliders are live."
const WORDS_MSEC := 3000
const RECEIPT_MSEC := 1000  # Receipts tell the workbench that the game is still there.

var _orders: Orders
var _results: Lines
var _values: Values
var _banner: Banner
var _words := ""
var _words_at := 0
var _receipt_at := -RECEIPT_MSEC


## This comes before the main scene is made.
func _init() -> void:
	var folder: String = ProjectSettings.get_setting("workbench/live", "")
	var orders := folder.path_join("orders.jsonl")
	var is_invited := (
		OS.has_feature("editor")
		and FileAccess.file_exists(orders)
		and Time.get_unix_time_from_system() < FileAccess.get_modified_time(orders) + Orders.SILENCE_MSEC / 1000.0
	)
	if not is_invited:
		queue_free()
		return
	var tree := Engine.get_main_loop() as SceneTree
	var plan: Dictionary = JSON.parse_string(FileAccess.get_file_as_string(folder.path_join("plan.json")))
	process_mode = PROCESS_MODE_ALWAYS
	_orders = Orders.new(orders)
	_results = Lines.new(folder.path_join("results.jsonl"))
	_banner = Banner.new(tree.root)
	_values = Values.new(tree, plan.places)
	_values.renew({})
	_values.change(_orders.last)
	tree.node_added.connect(_values.catch_up)


func _process(_delta: float) -> void:
	if not _orders:
		return
	var now := Time.get_ticks_msec()
	if _orders.poll() or now > _receipt_at + RECEIPT_MSEC:
		_values.change(_orders.last)
		_results.write({"id": int(_orders.last.id), "heard": int(_orders.last.serial)})
		_receipt_at = now
	if _words != (GONE if _orders.is_silent else JOINED):
		_words = GONE if _orders.is_silent else JOINED
		_words_at = now
	_banner.show(_words if now < _words_at + WORDS_MSEC else "")
