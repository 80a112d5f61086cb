## Collects the shapes that the workbench's arena draws: a frame for each physics step, or fewer with `shapes`.
## A `look` is a seat (from 0), a Color, or an ink: "floor", "ground", "marking", "hazard", "warning" or "text".
extends RefCounted

const _LOOKS_A_SECOND := 20  # The arena glides between them.
const _FEWEST_A_SECOND := 5
const _MOST_ROWS := 150000  # A match with more would be slow to open.

## What the arena shows, in the game's units. Unless set, it is what the screen shows: at the start,
## or with `shapes` all along.
var view: Rect2

var _viewport: Viewport
var _frames := []
var _items := []
var _first_view: Rect2
var _survey: RefCounted
var _requests := []  # this step's calls of `shapes`, and then the last step's
var _last_requests := []
var _player: Node
var _player_seat: int
var _rate := Engine.physics_ticks_per_second
var _stride := _strides(_rate, _LOOKS_A_SECOND)[-1]  # in steps, from one look to the next
var _is_on_top := false  # Something was drawn before `shapes`, and would hide a stage.


func _init(viewport: Viewport) -> void:
	_viewport = viewport


func circle(centre: Vector2, radius: float, look: Variant = "marking") -> void:
	_add({"circle": _rounded([centre.x, centre.y, radius])}, look)


func rect(area: Rect2, look: Variant = "marking") -> void:
	_add({"rect": _flat([area.abs().position, area.abs().size])}, look)


func polygon(corners: PackedVector2Array, look: Variant = "marking") -> void:
	_add({"polygon": _flat(corners)}, look)


func line(from: Vector2, to: Vector2, look: Variant = "marking") -> void:
	_add({"line": _flat([from, to])}, look)


func text(words: String, at: Vector2, look: Variant = "text") -> void:
	_add({"text": words, "at": _flat([at])}, look)


## The scoreboard, with a whole number for each seat, as in scores(3, 1) or scores([3, 1]).
func scores(first: Variant, ...others: Array) -> void:
	var by_seat: Array = first if first is Array else [first] + others
	_items.append({"scores": by_seat.map(func(score: Variant) -> int: return int(score))})


func event(what: String, seat := -1) -> void:
	_items.append({"event": what, "seat": seat} if seat >= 0 else {"event": what})


## Every collision shape and tile map under `node`, 3D ones from above. Each scene has a colour of its own,
## unless there is a `look`. The first that has one of the `scripts` gets the colour of that seat.
func shapes(node: Node, scripts: Array = [], look: Variant = null) -> void:
	if not _survey:  # Few matches are watched, so the others do not wait for this to load.
		_survey = load(get_script().resource_path.get_base_dir().path_join("drawing/survey.gd")).new()
	if not _requests:
		_is_on_top = _is_on_top or _items.any(func(item: Dictionary) -> bool: return not _is_news(item) and "text" not in item)
		_items.append({"place": []})
	_requests.append({"node": node, "scripts": scripts, "look": {} if look == null else _style(look)})


## Tells `shapes` which node is the player, who is then always seen, on top and in the colour of that seat.
func player(node: Node, seat: int) -> void:
	_player = node
	_player_seat = seat


func end_frame() -> void:
	if not view.has_area():
		view = _viewport.canvas_transform.affine_inverse() * _viewport.get_visible_rect()
		_first_view = view
	_last_requests = _requests
	_requests = []
	if _survey and _frames.size() % _stride == 0:
		_look(_frames.size())
	_frames.append(_items)
	_items = []


func is_blank() -> bool:
	var is_drawn := func(item: Dictionary) -> bool: return "place" not in item
	return not _has_shapes() and not _frames.any(func(frame: Array) -> bool: return frame.any(is_drawn))


func to_scenes() -> Dictionary:
	if not _has_shapes():
		var frames := _frames.map(func(frame: Array) -> Array: return frame.filter(func(item): return "place" not in item))
		return {"view": _flat([view.position, view.end]), "fps": Engine.physics_ticks_per_second, "frames": frames}
	var tracks: RefCounted = _survey.tracks
	if (_frames.size() - 1) % _stride:
		_look(_frames.size() - 1)
	tracks.hold_last()
	var has_camera: bool = tracks.settle_views(Rect2() if view == _first_view else view)
	var stage: Array = [] if _is_on_top else tracks.take_stage()
	var every := _affordable_spacing()
	var looks := _looks(every)
	var rows: Array = tracks.rows_at(looks)
	var frames := []
	for frame in looks.size():
		var items := _items_of(looks[frame - 1] * _stride + 1 if frame else 0, looks[frame] * _stride, rows[frame])
		frames.append(items + [{"camera": _flat([tracks.views[looks[frame]].get_center()])}] if has_camera else items)
	return {
		"view": _flat([tracks.views[0].position, tracks.views[0].end]),
		"fps": roundi(float(_rate) / _stride / every),
		"figures": tracks.used_figures,
		"stage": [{"place": stage}],
		"frames": frames,
	}


func _has_shapes() -> bool:
	return _survey and not _survey.tracks.is_blank()


func _look(step: int) -> void:
	while _survey.tracks.views.size() * _stride < step:  # `shapes` was not called from the start.
		_survey.tracks.begin(Rect2())
	var is_there := is_instance_valid(_player) and _player.is_inside_tree()
	_survey.look(_last_requests, _player if is_there else null, _player_seat)


## Every so many looks make a frame. It is the least number that keeps a crowded match small.
func _affordable_spacing() -> int:
	var spacings := _strides(roundi(float(_rate) / _stride), _FEWEST_A_SECOND)
	var fewest: int = _survey.tracks.rows_at(_looks(spacings[-1])).reduce(func(sum, rows): return sum + rows.size(), 0)
	return spacings[spacings.find_custom(func(every: int) -> bool: return fewest * spacings[-1] <= _MOST_ROWS * every)]


## Every so many of the looks, and the last.
func _looks(every: int) -> PackedInt32Array:
	var last: int = _survey.tracks.views.size() - 1
	return PackedInt32Array(range(0, last, every) + [last])


## The items of step `last`, with the events and the latest scores of those that are left out before it.
func _items_of(first: int, last: int, rows: Array) -> Array:
	var steps := _frames.slice(first, last + 1)
	var events := []
	var board := []
	for step: Array in steps:
		events += step.filter(func(item: Dictionary) -> bool: return "event" in item)
		board = step.filter(func(item: Dictionary) -> bool: return "scores" in item) + board
	var drawn: Array = steps[-1].filter(func(item: Dictionary) -> bool: return not _is_news(item))
	return drawn.map(func(item): return {"place": rows} if "place" in item else item) + events + board.slice(0, 1)


static func _is_news(item: Dictionary) -> bool:
	return "event" in item or "scores" in item


## The whole numbers that divide `rate`, and leave at least `least` of it.
static func _strides(rate: int, least: int) -> Array[int]:
	var strides: Array[int] = [1]
	strides.append_array(range(2, rate).filter(func(each: int) -> bool: return rate % each == 0 and rate >= least * each))
	return strides


func _add(item: Dictionary, look: Variant) -> void:
	_items.append(item.merged(_style(look)))


static func _style(look: Variant) -> Dictionary:
	return {"seat": look} if look is int else {"ink": "#" + look.to_html(false) if look is Color else look}


static func _flat(points: PackedVector2Array) -> Array:
	var numbers := []
	for point in points:
		numbers.append_array([point.x, point.y])
	return _rounded(numbers)


## A thousandth is finer than anyone can see, and takes a third of the digits.
static func _rounded(numbers: Array) -> Array:
	return numbers.map(func(number: float) -> float: return roundf(number * 1000.0) / 1000.0)
